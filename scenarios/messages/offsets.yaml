about: Offsets count characters, not bytes.
fixture: odd-mail
steps:
  - call: get_message
    with: {folder: INBOX, uid: 1, uidvalidity: 1, max_chars: 6}
    expect: {message: {markdown: 会議は火曜日, body_truncated: true, next_body_offset: 6}}
  - call: next
    expect: {message: {markdown: です。, body_truncated: false, next_body_offset: null}}
  - call: get_message
    with: {folder: INBOX, uid: 1, uidvalidity: 1, body_offset: 10}
    error: {contains: [body_offset, 9 characters]}
