about: Where labels repeat mail, searches, counts and threads take it once, unless unique is false.
fixture: labels
steps:
  - call: list_folders
    expect: {contains: [{name: "[Gmail]", selectable: false}, {name: "[Gmail]/Tous les messages", role: all}, {name: "[Gmail]/Messages envoyés", role: sent}]}
  - call: search_messages
    with: {subject: seed, unique: false}
    expect: {total: 4, partial: false}
  - call: search_messages
    expect: {total: 4, folders_queried: ["[Gmail]/Spam", "[Gmail]/Tous les messages"]}
  - call: count_messages
    with: {group_by: sender}
    expect: {total: 4, groups: [{key: ines@example.test, count: 2}, {key: deals@shop.example.test}, {key: robin@example.test}]}
  - call: get_thread
    with: {folder: all, uid: 1, uidvalidity: 1, all_folders: true}
    expect: {messages: [{folder: INBOX, uid: 1}, {folder: "[Gmail]/Messages envoyés", uid: 1}]}
  - call: search_messages
    with: {folder: "[Gmail]"}
    error: {contains: ["folder_not_found:", "cannot be opened"]}
  - call: count_messages
    with: {group_by: folder}
    expect: {total: 4, groups: [{key: INBOX, count: 2}, {key: "[Gmail]/Messages envoyés"}, {key: "[Gmail]/Spam"}]}
