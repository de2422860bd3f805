about: Sloppy encodings, boundaries and header lines cost no text.
fixture: odd-mail
profiles: [dovecot]
steps:
  - call: get_message
    with: {folder: INBOX, uid: 4, uidvalidity: 1}
    expect:
      message:
        subject: Café menu
        markdown: "Soup = 4 €, and bread is free.\n\nOpen until nine."
  - call: get_message
    with: {folder: INBOX, uid: 5, uidvalidity: 1}
    expect:
      message:
        markdown: The minutes are attached.
        body_truncated: false
        attachments: [{filename: minutes.csv}]
  - call: get_message
    with: {folder: INBOX, uid: 6, uidvalidity: 1}
    expect:
      message:
        subject: Still readable
        markdown: The header has a broken line.
