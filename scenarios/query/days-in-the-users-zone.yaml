about: A day and a month are the user's, wherever the server is.
settings: {timezone: America/Toronto}
steps:
  - server: {folder: Trash, deliver: "Subject: Last of the quarter\n\nInvoice.", received: 2026-10-01T03:30:00Z}
  - call: search_messages
    with: {since: 2026-09-30, before: 2026-10-01}
    expect: {messages: [{subject: Last of the quarter, received_at: 2026-10-01T03:30:00Z}]}
  - call: count_messages
    with: {query: "after:2026/04/01", group_by: month}
    expect: {groups: [{key: 2026-09}]}
