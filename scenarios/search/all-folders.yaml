about: With sort_by uid, all folders are searched in order of name; paging crosses them.
steps:
  - call: search_messages
    with: {sort_by: uid, sender: maya, limit: 3}
    expect:
      folder: null
      folders_queried: [Archive, Drafts, INBOX, Junk, Receipts, Sent, Trash, Vacances d'été]
      total: 7
      next_offset: 3
      messages: [{folder: Archive, uid: 4}, {folder: Archive, uid: 1}, {folder: INBOX, uid: 19}]
  - call: next
    expect: {offset: 3, next_offset: 6, messages: [{uid: 15}, {uid: 10}, {uid: 8}]}
  - call: next
    expect: {next_offset: null, messages: [{uid: 2}]}
  - call: search_messages
    with: {sort_by: uid, sender: maya, offset: 7}
    expect: {total: 7, next_offset: null, messages: []}
  - call: search_messages
    with: {sort_by: uid, sender: maya, sort_order: asc, limit: 3}
    expect: {messages: [{folder: Archive, uid: 1}, {folder: Archive, uid: 4}, {folder: INBOX, uid: 2}]}
  - call: search_messages
    expect: {total: 48, next_offset: 20, messages: {length: 20}}
