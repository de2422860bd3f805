about: A note says which character set was assumed, and `charset` reads the mail in another.
fixture: odd-bodies
profiles: [dovecot]
steps:
  - call: get_message
    with: {folder: INBOX, uid: 1, uidvalidity: 1}
    expect: {message: {body_note: {contains: [windows-1252, charset]}}}
  - call: get_message
    with: {folder: INBOX, uid: 1, uidvalidity: 1, charset: shift_jis}
    expect: {message: {markdown: 請求書を添付します。, body_note: {absent: true}}}
  - call: get_message
    with: {folder: INBOX, uid: 12, uidvalidity: 1}
    expect: {message: {body_note: {contains: [windows-1252]}}}
  - call: get_message
    with: {folder: INBOX, uid: 12, uidvalidity: 1, charset: koi8-r}
    expect: {message: {subject: {contains: [Счёт]}}}
  - call: get_message
    with: {folder: INBOX, uid: 6, uidvalidity: 1, charset: iso-2022-jp}
    expect: {message: {markdown: 明日の会議は十時からです。}}
  - call: get_message
    with: {folder: INBOX, uid: 14, uidvalidity: 1, charset: utf-8}
    expect: {message: {markdown: {contains: [Dzień dobry]}}}
  - call: get_message
    with: {folder: INBOX, uid: 14, uidvalidity: 1, charset: klingon}
    error: {contains: [invalid_argument, klingon]}
