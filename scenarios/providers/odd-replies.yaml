about: An odd flag, date, line end or unknown response costs at most that item.
profiles: [bare]
steps:
  - fault: {on: SEARCH, do: rewrite, find: '(\d)\r\n', with: "$1 \r\n* XYZZY (plugh)\r\n"}
  - fault:
      on: FETCH
      do: rewrite
      find: 'UID 19 FLAGS \(\) INTERNALDATE "[^"]*"'
      with: 'X-NEW (1 2) FLAGS ([Gmail]/x 100% Важно) INTERNALDATE "00-Jan-0000 00:00:00 +0000" UID 19'
  - call: search_messages
    with: {sort_by: uid, folder: INBOX, limit: 2}
    expect: {total: 19, partial: false, messages: [{uid: 19, received_at: null, flags: ["[Gmail]/x", 100%, Важно]}, {uid: 18}]}
    wire: {connections: 1}
