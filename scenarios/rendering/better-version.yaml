about: The HTML is read when the plain part is an excerpt, lacks a link, or is markup. Previews choose alike.
fixture: odd-bodies
steps:
  - call: get_message
    with: {folder: INBOX, uid: 11, uidvalidity: 1}
    expect: {message: {markdown: {contains: [14 April, 48 euros]}}}
  - call: get_message
    with: {folder: INBOX, uid: 10, uidvalidity: 1}
    expect: {message: {markdown: {contains: ["(https://ladder.example.test/activate/k7Qp2)"]}}}
  - call: get_message
    with: {folder: INBOX, uid: 8, uidvalidity: 1}
    expect: {message: {markdown: {contains: ["invite=41&space=roof"], lacks: ["&amp;"]}}}
  - call: get_message
    with: {folder: INBOX, uid: 9, uidvalidity: 1}
    expect: {message: {markdown: {contains: [25 euros], lacks: ["<", Preview filler]}}}
  - call: search_messages
    with: {subject: Pledge paid, preview: true}
    expect: {messages: [{preview: {contains: [25 euros], lacks: ["<", Preview filler]}}]}
