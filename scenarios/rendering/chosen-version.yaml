about: The argument `body` picks a version, and a note says if the mail lacks it.
fixture: odd-bodies
profiles: [dovecot]
steps:
  - call: get_message
    with: {folder: INBOX, uid: 11, uidvalidity: 1, body: plain}
    expect: {message: {markdown: {contains: ["committee an..."], lacks: [48 euros]}}}
  - call: get_message
    with: {folder: INBOX, uid: 11, uidvalidity: 1, body: html}
    expect: {message: {markdown: {contains: [48 euros]}}}
  - call: get_message
    with: {folder: INBOX, uid: 15, uidvalidity: 1, body: plain}
    expect: {message: {markdown: {contains: [See you at noon]}, body_note: {contains: [version]}}}
  - call: get_message
    with: {folder: INBOX, uid: 11, uidvalidity: 1, body: rich}
    error: invalid_argument
