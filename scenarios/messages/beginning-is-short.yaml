about: A server that sends less of a message than was asked for is asked for the parts.
profiles: [bare]
steps:
  - fault: {on: 'PEEK\[\]<', do: rewrite, find: '(?s)BODY\[\]<0> .*\)\r\n', with: "BODY[]<0> \"From: x\")\r\n"}
  - call: get_message
    with: {folder: INBOX, uid: 19, uidvalidity: 1001}
    expect: {message: {markdown: {contains: [key]}, body_truncated: false}}
    wire: {sent: ['PEEK\[1\]']}
