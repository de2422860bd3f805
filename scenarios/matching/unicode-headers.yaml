about: Header terms outside ASCII are exact, also where the server refuses them or silently finds nothing.
steps:
  - call: search_messages
    with: {sender: Weißmüller}
    expect: {partial: false, messages: [{uid: 3, subject: Grüße aus München}]}
  - call: search_messages
    with: {subject: 京都}
    expect: {partial: false, messages: [{uid: 16}]}
  - call: search_messages
    with: {recipient: "E\u0301loi\u0308se"}
    expect: {partial: false, messages: [{folder: Sent, uid: 3}]}
  - call: search_messages
    with: {subject: 大阪}
    expect: {partial: false, total: 0}
