about: A part of which the server sends far too little is taken from the whole message, for a preview too.
profiles: [bare]
settings: {max_message_bytes: 500000} # so that the structure comes alone
steps:
  - fault: {on: 'PEEK\[1\]', do: rewrite, find: '(?s)BODY\[1\] .*\)\r\n', with: "BODY[1] \"Hi\")\r\n"}
  - call: get_message
    with: {folder: INBOX, uid: 19, uidvalidity: 1001}
    expect: {message: {markdown: {contains: [key]}}}
  - fault: {on: 'PEEK\[1\]', do: rewrite, find: '(?s)BODY\[1\] .*\)\r\n', with: "BODY[1] NIL)\r\n", times: -1}
  - call: search_messages
    with: {folder: INBOX, limit: 1, preview: true}
    expect: {partial: false, messages: [{preview: {contains: [key]}}]}
