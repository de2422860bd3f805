about: A socket that dies silently just after it was used costs the time for one reply, and not the answer.
profiles: [bare, dovecot]
steps:
  - call: list_folders
    expect: {length: 8}
  - fault: {on: ".", do: stall}
  - call: get_message
    with: {folder: INBOX, uid: 1, uidvalidity: 1001}
    expect: {message: {uid: 1}}
    wire: {max_seconds: 21, connections: 1}
  - fault: {on: ".", do: stall}
  - call: list_folders
    expect: {length: 8}
    wire: {max_seconds: 21, connections: 1}
