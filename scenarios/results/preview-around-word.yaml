about: A preview moves to the first word of the query.
fixture: threads
steps:
  - server:
      folder: INBOX
      received: 2026-04-01T09:00:00Z
      deliver: |
        Subject: Minutes

        Opening remarks came first and went on for some time, as they do every year. Then came the apologies for absence,
        the minutes of the last meeting, the matters arising from them, and the report of the treasurer, who was away.
        At last we agreed to buy a marquee for the summer fair.
  - call: search_messages
    with: {query: marquee, preview: true}
    expect: {messages: [{preview: {contains: [buy a marquee], lacks: [Opening]}}]}
