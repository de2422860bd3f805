about: Where HEADER search is broken, recent headers are scanned, and the result says if that was not all.
fixture: threads
profiles: [yahoo]
settings: {max_thread_messages: 6}
steps:
  - call: get_thread
    with: {folder: INBOX, uid: 4, uidvalidity: 1, all_folders: false}
    expect: {scan_truncated: true, messages: [{uid: 3}, {uid: 4}]}
