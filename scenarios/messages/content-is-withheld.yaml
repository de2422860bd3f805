about: A message of which the server sends no content is an error, and no empty mail.
profiles: [bare]
steps:
  - fault: {on: 'PEEK\[1?\]', do: rewrite, find: '(?s)BODY\[(1?)\](<0>)? .*\)\r\n', with: "BODY[$1] NIL)\r\n", times: -1}
  - call: get_message
    with: {folder: INBOX, uid: 19, uidvalidity: 1001}
    error: {contains: ["server_error:", withheld]}
