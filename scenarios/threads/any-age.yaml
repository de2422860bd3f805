about: HEADER search finds members beyond max_thread_messages.
fixture: threads
profiles: [bare, dovecot, gmail, exchange, proton, netease]
settings: {max_thread_messages: 2}
steps:
  - call: get_thread
    with: {folder: INBOX, uid: 4, uidvalidity: 1, all_folders: false}
    expect: {scan_truncated: false, messages: [{uid: 1}, {uid: 2}, {uid: 3}, {uid: 4}]}
