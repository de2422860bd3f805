about: Only the topmost Authentication-Results header counts, without its comments.
fixture: odd-mail
profiles: [dovecot]
steps:
  - call: get_message
    with: {folder: INBOX, uid: 15, uidvalidity: 1}
    expect:
      message:
        authentication: {by: mx.example.test, spf: pass, dkim: none, dmarc: fail}
