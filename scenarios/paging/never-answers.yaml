about: Resuming comes to an end at a folder that never answers a search for text. Its mail is read instead.
profiles: [bare]
steps:
  - fault: {do: stall, on: "SEARCH.*TEXT", folder: Archive, times: -1}
  - call: search_messages
    with: {query: roof}
    expect: {partial: true}
  - call: finish
    expect: {partial: false, messages: {contains: [{folder: INBOX}]}}
