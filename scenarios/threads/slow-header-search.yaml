about: If HEADER search takes too long, recent headers are scanned.
fixture: threads
profiles: [bare]
steps:
  - fault: {on: 'SEARCH.*HEADER', do: stall, times: -1}
  - call: get_thread
    with: {folder: INBOX, uid: 1, uidvalidity: 1, all_folders: false}
    expect: {partial: true, messages: [{uid: 1}]}
  - call: finish
    expect: {partial: false, messages: [{uid: 1}, {uid: 2}, {uid: 3}, {uid: 4}]}
