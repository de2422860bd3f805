about: A week's conversations are cheap, and an old one is found whole, also where HEADER search is broken.
fixture: large
profiles: [bare]
steps:
  - call: list_folders
    expect: {contains: [{name: INBOX}]}
  - call: list_conversations
    with: {since: 2026-03-25}
    expect: {partial: false, conversations: {length: 20, contains: [{subject: Note 49977}]}}
    wire: {max_round_trips: 8, max_bytes: 1000000}
  - call: list_conversations
    with: {sender: roofer@example.test}
    expect: {partial: false, conversations: [{subject: The roof, matched: 10, awaiting: them, latest: {folder: Sent, preview: {contains: [Point 19]}}}]}
    wire: {max_bytes: 1000000}
