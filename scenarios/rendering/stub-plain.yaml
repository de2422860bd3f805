about: A plain stub yields to the HTML, with its data table and its link as written.
fixture: odd-mail
profiles: [dovecot]
steps:
  - call: get_message
    with: {folder: INBOX, uid: 8, uidvalidity: 1}
    expect:
      message:
        markdown:
          contains: ["Order 1042", "| Widget | 2 | 10.00 |", "[Track it](https://shop.example.test/track?t=a+b/c=&n=1)"]
          lacks: [browser, "| Order"]
        attachments: []
