about: Resuming ends when a folder never sends the rows of its hits.
profiles: [bare]
steps:
  - fault: {on: 'FETCH.*Message-ID', folder: Sent, do: stall, times: -1}
  - call: search_messages
    with: {sort_by: size}
    expect: {partial: true}
  - call: finish
    expect: {partial: true, messages: {length: 20}, errors: [{folder: Sent}]}
