about: "`me` is a configured address too, and never one that merely ends in it."
accounts: [{addresses: [ya@home.example.test, june.vale@post.example.test]}]
settings: {timezone: America/Toronto}
steps:
  - call: list_accounts
    expect: {timezone: America/Toronto, now: {length: 25}, accounts: [{addresses: {length: 2}}]}
  - call: search_messages
    with: {folder: INBOX, sender: me}
    expect: {messages: [{uid: 12}]}
