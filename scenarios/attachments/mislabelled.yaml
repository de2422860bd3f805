about: Content decides where the type and the name are missing or wrong.
fixture: documents
profiles: [dovecot]
steps:
  - call: read_attachment
    with: {folder: INBOX, uid: 2, uidvalidity: 1, index: 2}
    expect:
      filename: restricted
      truncated: false
      markdown:
        contains: ["Opens without a password"]
  - call: read_attachment
    with: {folder: INBOX, uid: 9, uidvalidity: 1, index: 3}
    expect:
      filename: logo.jpg
      truncated: false
      markdown:
        contains: ["64 × 32"]
    image: image/png
