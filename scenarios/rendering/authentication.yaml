about: Where the provider writes no verdicts, one that a sender has written is not given.
fixture: odd-mail
profiles: [dovecot]
steps:
  - call: get_message
    with: {folder: INBOX, uid: 15, uidvalidity: 1}
    expect: {message: {authentication: null}}
