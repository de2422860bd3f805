about: A folder that shows only its newest 10,000 messages is opened again with UIDONLY, and all tools reach the rest.
fixture: past-the-window
profiles: [yahoo]
steps:
  - call: get_message
    with: {folder: INBOX, uid: 30, uidvalidity: 1}
    expect: {message: {subject: Note 7}}
    wire: {connections: 2, sent: [ENABLE UIDONLY]}
  - call: search_messages
    with: {sort_order: asc, limit: 1}
    expect: {total: 12000, partial: false, messages: [{subject: Note 0}]}
    wire: {connections: 0}
  - call: list_folders
    with: {counts: true}
    expect: [{messages: 12000}]
  - call: read_attachment
    with: {folder: INBOX, uid: 2, uidvalidity: 1, index: 1}
    expect: {filename: scan1.bin}
  - server: {folder: INBOX, expunge: 30}
  - call: get_message
    with: {folder: INBOX, uid: 30, uidvalidity: 1}
    error: message_not_found
  - advance: 1h
  - call: count_messages
    with: {}
    expect: {total: 11999, partial: false}
    wire: {connections: 1}
