about: Signed mail reads normally, and encrypted mail says that it is encrypted.
fixture: odd-mail
profiles: [dovecot]
steps:
  - call: get_message
    with: {folder: INBOX, uid: 11, uidvalidity: 1}
    expect:
      message:
        markdown: I agree to the terms.
        attachments: [{filename: signature.asc}]
  - call: get_message
    with: {folder: INBOX, uid: 12, uidvalidity: 1}
    expect:
      message:
        markdown: {contains: [This message is encrypted]}
        attachments: [{filename: smime.p7m}]
