about: Several messages come in the order asked, and one that fails costs only itself.
steps:
  - call: get_messages
    with:
      strip_quotes: true
      messages:
        - {folder: INBOX, uid: 9, uidvalidity: 1001}
        - {folder: INBOX, uid: 99, uidvalidity: 1001}
        - {folder: sent, uid: 1, uidvalidity: 1002}
        - {folder: Archive, uid: 1, uidvalidity: 7}
        - {folder: Nowhere, uid: 1, uidvalidity: 1}
        - {folder: INBOX, uid: 9, uidvalidity: 1001}
    expect:
      messages:
        - {uid: 9, quotes_removed: true, markdown: {contains: ["£1,780"]}}
        - {uid: 99, error: {contains: ["message_not_found:"]}, markdown: {absent: true}}
        - {folder: Sent, subject: Leak above the back bedroom}
        - {folder: Archive, error: {contains: ["uidvalidity_changed:"]}}
        - {folder: Nowhere, error: {contains: ["folder_not_found:"]}}
        - {uid: 9, markdown: {contains: ["£1,780"]}}
