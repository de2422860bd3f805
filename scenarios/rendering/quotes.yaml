about: Quoted history goes on request, while answers between quotes and forwarded mail stay.
fixture: odd-mail
profiles: [dovecot]
steps:
  - call: get_message
    with: {folder: INBOX, uid: 17, uidvalidity: 1}
    expect:
      message:
        markdown: {contains: ["> Quel jour ?"]}
        quotes_removed: false
  - call: get_message
    with: {folder: INBOX, uid: 17, uidvalidity: 1, strip_quotes: true}
    expect:
      message:
        markdown: Mardi me convient.
        quotes_removed: true
  - call: get_message
    with: {folder: INBOX, uid: 18, uidvalidity: 1, strip_quotes: true}
    expect:
      message:
        markdown: Dienstag passt.
        quotes_removed: true
  - call: get_message
    with: {folder: INBOX, uid: 19, uidvalidity: 1, strip_quotes: true}
    expect:
      message:
        markdown: "El martes.\n\n[…]\n\nA las diez."
        quotes_removed: true
  - call: get_message
    with: {folder: INBOX, uid: 20, uidvalidity: 1, strip_quotes: true}
    expect:
      message:
        markdown: {contains: [Sam can come too., Count me in.]}
        quotes_removed: false
