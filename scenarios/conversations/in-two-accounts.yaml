about: Conversations of several accounts come in one list, and each names its account.
profiles: [bare, dovecot]
accounts: [{name: home, fixture: conversations}, {name: work, fixture: odd-threads}]
steps:
  - call: list_conversations
    with: {subject: Keys}
    expect: {conversations: [{account: home, matched: 3}, {account: work, matched: 2}]}
