about: A part that the server refuses, or sends empty, is taken from the whole message.
profiles: [bare]
settings: {max_message_bytes: 500000} # so that the structure comes alone
steps:
  - fault: {on: 'PEEK\[1\]', do: "no", times: -1}
  - call: get_message
    with: {folder: INBOX, uid: 13, uidvalidity: 1001}
    expect: {message: {markdown: {contains: [invoice]}, body_truncated: false}}
    wire: {sent: ['PEEK\[\]']}
  - heal: true
  - fault: {on: 'PEEK\[1\]', do: rewrite, find: '(?s)BODY\[1\] .*\)\r\n', with: "BODY[1] \"\")\r\n"}
  - call: get_message
    with: {folder: INBOX, uid: 19, uidvalidity: 1001}
    expect: {message: {markdown: {contains: [key]}}}
    wire: {sent: ['PEEK\[\]']}
