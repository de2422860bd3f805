about: A role follows its folder to a new name.
profiles: [bare]
steps:
  - call: search_messages
    with: {folder: sent}
    expect: {folder: Sent, total: 9}
  - server: {folder: Sent, rename: Outgoing}
  - call: search_messages
    with: {folder: sent}
    expect: {folder: Outgoing, total: 9, partial: false}
  - server: {folder: Outgoing, rename: Posted}
  - call: get_message
    with: {folder: sent, uid: 1, uidvalidity: 1002}
    expect: {folder: Posted}
