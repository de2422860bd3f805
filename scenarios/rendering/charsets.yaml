about: Legacy, mislabelled and unlabelled character sets read rightly, in headers too.
fixture: odd-mail
profiles: [dovecot]
steps:
  - call: get_message
    with: {folder: INBOX, uid: 1, uidvalidity: 1}
    expect:
      message:
        subject: 会議のお知らせ
        from: 山田 花子 <hanako@example.test>
        markdown: 会議は火曜日です。
  - call: get_message
    with: {folder: INBOX, uid: 2, uidvalidity: 1}
    expect:
      message:
        subject: Café à 5 €
        from: Zoé Marin <zoe@example.test>
        markdown: Le “menu” coûte 5 €.
  - call: get_message
    with: {folder: INBOX, uid: 3, uidvalidity: 1}
    expect:
      message:
        markdown: {contains: ["Grüße, Jürgen"]}
