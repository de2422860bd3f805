about: Unreadable messages side by side, and in several folders, cost only themselves.
fixture: unreadable-files
steps:
  - call: search_messages
    with: {sort_by: sent_at}
    expect:
      messages: [{uid: 6}, {uid: 5}, {folder: Archive, uid: 2}, {folder: INBOX, uid: 2}, {folder: Notes, uid: 2}, {folder: INBOX, uid: 1}]
      errors: [{folder: INBOX, uid: 3}, {folder: INBOX, uid: 4}, {folder: Archive, uid: 1}, {folder: Notes, uid: 1}]
  - call: get_messages
    with: {messages: [{folder: INBOX, uid: 2, uidvalidity: 1}, {folder: INBOX, uid: 3, uidvalidity: 1}, {folder: INBOX, uid: 5, uidvalidity: 1}, {folder: Notes, uid: 2, uidvalidity: 1}]}
    expect: {messages: [{subject: Letter 2}, {error: {contains: ["server_error:"]}}, {subject: Letter 5}, {subject: Letter 2}]}
