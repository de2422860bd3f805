about: Mail can be read on a server that offers Gmail's extension but refuses its labels.
profiles: [gmail]
steps:
  - fault: {on: X-GM-LABELS, do: bad, times: -1}
  - call: search_messages
    with: {folder: INBOX, limit: 2}
    expect: {partial: false, messages: [{uid: 19}, {uid: 18}]}
  - call: get_message
    with: {folder: INBOX, uid: 19, uidvalidity: 1001}
    expect: {message: {uid: 19}}
  - fault: {on: X-GM-RAW, do: bad, times: -1}
  - call: search_messages
    with: {folder: INBOX, important: true}
    error: server_error
