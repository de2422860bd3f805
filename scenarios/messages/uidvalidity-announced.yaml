about: A UIDVALIDITY that is announced under an open folder is checked by opening it again.
profiles: [bare]
steps:
  - call: get_message
    with: {folder: INBOX, uid: 13, uidvalidity: 1001}
    expect: {uidvalidity: 1001}
  - fault: {on: NOOP, do: rewrite, find: '^', with: "* OK [UIDVALIDITY 2002] Changed\r\n"}
  - call: get_message
    with: {folder: INBOX, uid: 4, uidvalidity: 1001}
    expect: {uidvalidity: 1001}
    wire: {sent: [EXAMINE]}
