about: Resuming comes to an end at a folder that never answers.
profiles: [bare]
steps:
  - fault: {do: stall, on: "SEARCH.*TEXT", folder: Archive, times: -1}
  - call: search_messages
    with: {query: roof}
    expect: {partial: true}
  - call: finish
    expect: {partial: true, errors: [{folder: Archive}], messages: {contains: [{folder: INBOX}]}}
