about: A fresh code and link are replaced in place, and a list of fresh mail costs one more round trip.
fixture: checked-senders
profiles: [bare, dovecot]
now: 2026-04-02T09:00:00Z
steps:
  - server:
      folder: INBOX
      received: 2026-04-01T09:00:00Z
      deliver: |
        Subject: 482913 is your code

        Your verification code is 482913.
        Or reset your password: https://id.example.test/r/f3K9xQ27LmB8v41Z
  - server:
      folder: INBOX
      received: 2026-04-01T08:00:00Z
      deliver: |
        Subject: Order 482914

        Pay.
  - call: get_message
    with: {folder: INBOX, uid: 3, uidvalidity: 1}
    expect: {message: {subject: "[sign-in code withheld] is your code", secrets_withheld: 2, body_note: {contains: [sign_in_secrets]},
      markdown: "Your verification code is [sign-in code withheld].\nOr reset your password: [sign-in link withheld: id.example.test]"}}
  - call: search_messages
    with: {folder: INBOX, limit: 2}
    expect:
      note: {contains: [sign_in_secrets]}
      messages: [{subject: "[sign-in code withheld] is your code", secrets_withheld: 2}, {subject: Order 482914}]
    wire: {max_round_trips: 3}
  - call: search_messages
    with: {subject: '48291'}
    expect: {total: 1, partial: false, messages: [{subject: Order 482914}]}
