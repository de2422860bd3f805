about: A text file in a legacy encoding comes with a note, and `charset` reads it rightly.
fixture: old-and-nested-files
profiles: [dovecot]
steps:
  - call: read_attachment
    with: {folder: INBOX, uid: 5, uidvalidity: 1, index: 0}
    expect: {note: {contains: [windows-1252, charset]}}
  - call: read_attachment
    with: {folder: INBOX, uid: 5, uidvalidity: 1, index: 0, charset: windows-1251}
    expect: {markdown: {contains: ["чай;120"]}, note: {absent: true}}
