about: A file that needs a password is refused as such.
fixture: documents
profiles: [dovecot]
steps:
  - call: read_attachment
    with: {folder: INBOX, uid: 10, uidvalidity: 1, index: 0}
    error: {contains: ["unsupported", "password", "get_attachment"]}
  - call: read_attachment
    with: {folder: INBOX, uid: 10, uidvalidity: 1, index: 1}
    error: {contains: ["unsupported", "password", "get_attachment"]}
  - call: read_attachment
    with: {folder: INBOX, uid: 10, uidvalidity: 1, index: 2}
    error: {contains: ["unsupported", "password", "get_attachment"]}
