about: Replies are found where HEADER search works for Message-ID alone.
fixture: threads
profiles: [bare]
quirks: [broken-reply-search]
steps:
  - call: get_thread
    with: {folder: INBOX, uid: 1, uidvalidity: 1, all_folders: false}
    expect: {scan_truncated: false, messages: [{uid: 1}, {uid: 2}, {uid: 3}, {uid: 4}]}
  - call: get_thread
    with: {folder: INBOX, uid: 2, uidvalidity: 1, all_folders: false}
    expect: {scan_truncated: false, messages: [{uid: 1}, {uid: 2}, {uid: 3}, {uid: 4}]}
