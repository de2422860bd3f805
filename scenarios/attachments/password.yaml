about: The right password opens a locked file, a wrong one says so, and the file is locked again without it.
fixture: paperwork
profiles: [dovecot]
steps:
  - call: read_attachment
    with: {folder: INBOX, uid: 3, uidvalidity: 1, index: 0, password: rhubarb, max_chars: 20}
    expect: {truncated: true}
  - call: next
    expect: {markdown: {contains: ["1,234.56"]}}
  - call: read_attachment
    with: {folder: INBOX, uid: 3, uidvalidity: 1, index: 0, password: custard}
    error: {contains: [invalid_argument, password is wrong], lacks: [custard]}
  - call: read_attachment
    with: {folder: INBOX, uid: 3, uidvalidity: 1, index: 0}
    error: {contains: [unsupported, "opens it with `password`"]}
  - call: read_attachment
    with: {folder: INBOX, uid: 1, uidvalidity: 1, index: 0, password: needless}
    expect: {markdown: {contains: [Twine]}}
