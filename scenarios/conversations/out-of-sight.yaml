about: A list of conversations says when sent mail is hidden from it, or when only junk matches.
fixture: plain-headers
profiles: [bare, dovecot]
accounts: [{name: primary, addresses: [robin@example.test], folders: [INBOX, Junk]}]
steps:
  - server: {folder: Sent, create: true}
  - server: {folder: Junk, create: true}
  - server: {folder: Junk, deliver: "From: shop@example.test\nSubject: Your parcel\n\nCode 4412."}
  - call: list_conversations
    with: {awaiting: them}
    expect: {conversations: [], note: {contains: [Sent mail, allow-list]}}
  - call: list_conversations
    with: {query: parcel}
    expect: {conversations: [], note: {contains: ["in:junk"]}}
  - call: list_conversations
    with: {query: "parcel in:junk"}
    expect: {conversations: [{subject: Your parcel}]}
