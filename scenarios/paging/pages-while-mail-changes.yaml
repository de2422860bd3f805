about: Pages neither repeat nor skip when mail arrives, is deleted, or gets new UIDs.
profiles: [bare, dovecot]
steps:
  - call: search_messages
    with: {folder: INBOX, limit: 2}
    expect: {messages: [{uid: 19}, {uid: 18}]}
  - server: {folder: INBOX, expunge: 19}
  - server: {folder: INBOX, expunge: 16}
  - server: {folder: INBOX, deliver: "Subject: Just in\n\nHello.", received: 2026-06-01T00:00:00Z}
  - call: next
    expect: {partial: false, offset: 2, messages: [{uid: 17}, {uid: 15}], note: {contains: [deleted or moved]}}
  - server: {folder: INBOX, expunge: 20}
  - server: {folder: INBOX, reset_uidvalidity: true}
  - call: next
    expect: {partial: false, messages: [{uid: 14}, {uid: 13}]}
