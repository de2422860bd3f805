about: A folder that vanishes in mid-thread gives a coded error, and no panic.
fixture: missing-ancestors
profiles: [bare]
steps:
  - call: get_thread
    with: {folder: INBOX, uid: 1, uidvalidity: 1}
    expect: {total: 2}
  - fault: {on: EXAMINE, do: "no", text: "[NONEXISTENT] No such mailbox"}
  - call: get_thread
    with: {folder: INBOX, uid: 2, uidvalidity: 1}
    error: folder_not_found
