about: Lines that the sender wrapped are joined again.
fixture: odd-mail
profiles: [dovecot]
steps:
  - call: get_message
    with: {folder: INBOX, uid: 7, uidvalidity: 1}
    expect:
      message:
        markdown: "This sentence was wrapped by the sender.\nThis line stands alone."
