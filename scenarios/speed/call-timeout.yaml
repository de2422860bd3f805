about: A call that runs out of time returns the folders it has.
profiles: [bare, dovecot]
settings: {call_timeout_seconds: 10}
steps:
  - fault: {on: 'SEARCH.*maya', folder: Junk, do: stall}
  - call: search_messages
    with: {sender: maya}
    expect:
      total: 7
      partial: true
      messages: {length: 7}
      errors: {contains: [{folder: Junk, error: {contains: ["timeout:"]}}, {folder: Trash}], lacks: [{folder: INBOX}, {folder: Sent}]}
    wire: {min_seconds: 9, max_seconds: 10}
