about: Invisible characters leave the subject, body and file name, but Persian and emoji keep their joiners.
fixture: odd-mail
profiles: [dovecot]
steps:
  - call: get_message
    with: {folder: INBOX, uid: 16, uidvalidity: 1}
    expect:
      message:
        subject: Invoice
        markdown: "Pay now. می\u200Cروم 👩\u200D💻"
        hidden_chars_removed: 2
        attachments: [{filename: billfdp.exe}]
