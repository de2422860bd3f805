about: A resumed page keeps the headers that had come, but not their flags.
profiles: [bare]
steps:
  - fault: {on: 'FETCH.*PEEK\[1', do: stall, times: -1}
  - call: search_messages
    with: {folder: INBOX, limit: 1, preview: true}
    expect: {partial: true, messages: [{uid: 19, flagged: false}]}
  - heal: true
  - server: {folder: INBOX, uid: 19, flags: ['\Flagged']}
  - call: resume
    expect: {partial: false, messages: [{uid: 19, flagged: true}]}
