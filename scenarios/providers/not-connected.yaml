about: '"Authenticated but not connected" gets a pause and a new connection, and only then are the settings blamed.'
profiles: [exchange]
steps:
  - fault: {"on": AUTHENTICATE, do: "no", text: User is authenticated but not connected.}
  - call: list_folders
    with: {}
    expect: {length: 8}
    wire: {connections: 2, min_seconds: 2}
  - fault: {"on": EXAMINE, do: bad, text: User is authenticated but not connected.}
  - call: search_messages
    with: {folder: INBOX}
    expect: {total: 19, partial: false}
    wire: {connections: 1}
  - fault: {"on": EXAMINE, do: bad, text: User is authenticated but not connected., times: -1}
  - call: search_messages
    with: {folder: INBOX}
    error: {contains: [auth_failed, Switch IMAP on, shared mailbox]}
    wire: {connections: 1}
