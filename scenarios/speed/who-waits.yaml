about: The search for questions is bounded, also where hundreds of unanswered mails ask none.
fixture: large
profiles: [bare]
steps:
  - call: list_folders
    expect: {contains: [{name: INBOX}]}
  - call: list_conversations
    with: {awaiting: me, limit: 5}
    expect: {partial: false, conversations: {length: 5}}
    wire: {max_round_trips: 11}
