about: Where HEADER search is broken, the replies to an old message are found in the headers since.
fixture: reversed
profiles: [yahoo]
steps:
  - call: list_conversations
    with: {sender: roofer@example.test}
    expect: {partial: false, conversations: [{subject: The roof, matched: 10, latest: {folder: Sent, preview: {contains: [Point 19]}}}]}
