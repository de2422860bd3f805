about: A changed UIDVALIDITY is an error for every tool, never another message, even with the body in the cache.
steps:
  - call: get_message
    with: &fees {folder: INBOX, uid: 4, uidvalidity: 1001}
    expect: {message: {subject: Allotment fees for 2026}}
  - call: get_message
    with: {folder: INBOX, uid: 400, uidvalidity: 1001}
    error: message_not_found
  - call: get_thread
    with: {folder: INBOX, uid: 4294967295, uidvalidity: 1001}
    error: message_not_found
  - call: get_message
    with: {folder: Sent, uid: 1, uidvalidity: 1002}
    expect: {message: {subject: Leak above the back bedroom}}
  - server: {folder: INBOX, reset_uidvalidity: true}
  - call: get_message
    with: *fees
    error: uidvalidity_changed
  - call: get_thread
    with: *fees
    error: uidvalidity_changed
  - call: get_attachment
    with: {folder: INBOX, uid: 4, uidvalidity: 1001, index: 0}
    error: uidvalidity_changed
