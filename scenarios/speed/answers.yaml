about: Everyday questions keep to their round trips on 50,000 messages in 20 folders.
fixture: large
profiles: [bare, dovecot]
steps:
  - call: list_folders
    expect: {contains: [{name: INBOX}]}
  - call: list_folders
    with: {counts: true}
    expect: {contains: [{name: INBOX, messages: 19999, unread: 1000}]}
    wire: {max_round_trips: 2}
  - call: search_messages
    with: {since: "2026-03-31T12:00:00Z", preview: true}
    expect: {total: 19, partial: false, messages: {lacks: [{preview: {lacks: [This is note]}}]}}
    wire: {max_round_trips: 4, max_bytes: 100000}
  - call: get_messages
    with:
      messages:
        - {folder: INBOX, uid: 100, uidvalidity: 1}
        - {folder: INBOX, uid: 200, uidvalidity: 1}
        - {folder: INBOX, uid: 300, uidvalidity: 1}
        - {folder: INBOX, uid: 1, uidvalidity: 1}
        - {folder: Sent, uid: 100, uidvalidity: 1}
        - {folder: Sent, uid: 200, uidvalidity: 1}
        - {folder: Archive, uid: 100, uidvalidity: 1}
        - {folder: Projects/003, uid: 100, uidvalidity: 1}
        - {folder: Projects/004, uid: 100, uidvalidity: 1}
        - {folder: Projects/005, uid: 100, uidvalidity: 1}
    expect: {messages: {length: 10, lacks: [{markdown: {absent: true}}]}}
    wire: {max_round_trips: 2}
  - call: get_thread
    with: {folder: INBOX, uid: 3, uidvalidity: 1, all_folders: true, bodies: true}
    expect: {scan_truncated: false, partial: false, messages: {length: 20}}
    wire: {max_round_trips: 6}
  - call: search_messages
    with: {folder: INBOX, has_attachment: true}
    expect: {total: 2002, partial: false}
    wire: {max_round_trips: 5}
  - call: count_messages
    with: {folder: INBOX, group_by: sender, limit: 1}
    expect: {total: 19999, partial: false, groups: {length: 1}}
    wire: {max_round_trips: 4}
