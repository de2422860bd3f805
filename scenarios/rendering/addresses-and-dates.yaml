about: Addresses and dates that do not parse show as written, and no zone is guessed.
fixture: odd-mail
profiles: [dovecot]
steps:
  - call: get_message
    with: {folder: INBOX, uid: 13, uidvalidity: 1}
    expect:
      message:
        from: Lee, Kim <kim@example.test>
        to: robin@example.test; june@example.test
        cc: '"Itō, Sam" <sam@example.test>'
        sent_at: "2026-03-14T03:30:00Z"
  - call: get_message
    with: {folder: INBOX, uid: 14, uidvalidity: 1}
    expect:
      message:
        from: MAILER-DAEMON
        to: "undisclosed-recipients:;"
        date: Sat, 14 Mar 2026 09:00:00 XYZ
        sent_at: null
