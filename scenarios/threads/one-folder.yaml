about: Ids link siblings and a reply whose parent is gone. Equal subjects link nothing.
fixture: threads
steps:
  - call: get_thread
    with: {folder: INBOX, uid: 2, uidvalidity: 1, all_folders: false}
    expect:
      account: primary
      folder: INBOX
      uidvalidity: 1
      scan_truncated: false
      truncated: false
      next_offset: null
      messages: [{uid: 1, subject: Picnic, markdown: {absent: true}}, {uid: 2}, {uid: 3}, {uid: 4}]
  - call: get_thread
    with: {folder: INBOX, uid: 5, uidvalidity: 1, all_folders: false}
    expect: {messages: [{uid: 5}]}
  - call: get_thread
    with: {folder: INBOX, uid: 8, uidvalidity: 1, all_folders: false}
    expect: {messages: [{uid: 8, message_id: ""}]}
