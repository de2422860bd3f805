about: A conversation is followed through INBOX, Sent and Archive, each reply without its quotes.
steps:
  - call: get_thread
    with: {folder: INBOX, uid: 9, uidvalidity: 1001, bodies: true}
    expect:
      partial: false
      errors: []
      messages:
        - {folder: Sent, uid: 1, uidvalidity: 1002, attachments: []}
        - {folder: Archive, uid: 3}
        - {folder: Sent, uid: 2, quotes_removed: true}
        - {folder: Archive, uid: 6}
        - {folder: Sent, uid: 8}
        - {folder: INBOX, uid: 9, markdown: {contains: ["£1,780", 14 April], lacks: ["wrote:", "Sent:"]}}
