about: The open folder is rebuilt, and the server hangs up.
steps:
  - call: get_message
    with: &fees {folder: INBOX, uid: 4, uidvalidity: 1001}
    expect: {message: {uid: 4}}
  - server: {folder: INBOX, reset_uidvalidity: true}
  - call: get_message
    with: *fees
    error: uidvalidity_changed
