about: Wrapped links show their target, signed text loses its armour, and a Message-ID stays text in the link to a mail.
fixture: wrapped
profiles: [dovecot]
accounts:
  - {name: primary, link: "mid:{message_id}"}
steps:
  - call: get_message
    with: {folder: INBOX, uid: 1, uidvalidity: 1}
    expect:
      message:
        markdown:
          contains: ["One: https://one.example.test/plan", "Two: https://two.example.test/plan", "Three: https://three.example.test/plan#top", "Four: https://safelinks.example.test/"]
          lacks: [outlook.com, urldefense]
  - call: get_message
    with: {folder: INBOX, uid: 2, uidvalidity: 1}
    expect: {message: {markdown: {contains: ["You owe:\n-15 EUR"], lacks: [PGP, SHA256]}}}
  - call: get_message
    with: {folder: INBOX, uid: 3, uidvalidity: 1}
    expect: {message: {attachments: [{filename: {contains: [Garden plan]}}]}}
  - call: get_message
    with: {folder: INBOX, uid: 4, uidvalidity: 1, brief: true}
    expect: {message: {link: "mid:a%2Fb%3Fc%3Dd%26e%23f%40example.test"}}
