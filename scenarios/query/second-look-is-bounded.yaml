about: The second look reads only the newest 5,000 headers, and says so.
fixture: large
profiles: [dovecot]
steps:
  - call: search_messages
    with: {sender: nobody}
    expect: {total: 0, partial: false, note: {contains: ["newest 5,000 of 50000"]}}
    wire: {max_bytes: 1000000, max_round_trips: 11}
