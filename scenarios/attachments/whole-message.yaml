about: "`whole_message` returns a mail's own bytes, unless it is too large, or fresh with a secret anywhere in it."
fixture: paperwork
profiles: [bare, dovecot]
now: 2026-04-02T09:00:00Z
settings: {max_attachment_bytes: 1000}
steps:
  - server: {folder: INBOX, received: 2026-04-01T09:00:00Z, deliver: "Subject: Keys/ladder\n\nIn the shed.\n"}
  - call: get_attachment
    with: {folder: INBOX, uid: 5, uidvalidity: 1, whole_message: true, as_file: true}
    expect: {filename: Keys-ladder.eml, content_type: message/rfc822, index: {absent: true}}
    file: {uri: "mcp-mail://attachment/Keys-ladder.eml", type: message/rfc822, text: "Subject: Keys/ladder\r\n\r\nIn the shed.\r\n"}
  - call: get_attachment
    with: {folder: INBOX, uid: 1, uidvalidity: 1, whole_message: true}
    error: {contains: [too_large, --raw]}
    wire: {max_round_trips: 1, max_bytes: 2000}
  - call: get_attachment
    with: {folder: INBOX, uid: 5, uidvalidity: 1, whole_message: true, index: 0}
    error: invalid_argument
  - call: get_attachment
    with: {folder: INBOX, uid: 5, uidvalidity: 1}
    error: {contains: [index is required]}
  - call: get_attachment
    with: {folder: INBOX, uid: 99, uidvalidity: 1, whole_message: true}
    error: message_not_found
  - server:
      folder: INBOX
      received: 2026-04-01T09:00:00Z
      deliver: |
        Subject: Hello
        Content-Type: multipart/alternative; boundary=b

        --b

        Your verification code is 482913.
        --b
        Content-Type: text/html

        <p>Welcome to the society, where there is much to read and to dig, and where nobody asks for anything.</p>
        --b--
  - call: get_attachment
    with: {folder: INBOX, uid: 6, uidvalidity: 1, whole_message: true}
    error: {contains: [withheld]}
  - server:
      folder: INBOX
      received: 2026-04-01T09:00:00Z
      deliver: |
        Subject: Forwarded
        Content-Type: multipart/mixed; boundary=b

        --b

        See this.
        --b
        Content-Type: message/rfc822
        Content-Disposition: attachment

        Subject: Sign in

        Your verification code is 482913.
        --b--
  - call: get_attachment
    with: {folder: INBOX, uid: 7, uidvalidity: 1, whole_message: true}
    error: {contains: [withheld]}
