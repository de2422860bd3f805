about: An OK that says THROTTLED and lacks its rows is no empty answer, and one with some rows no whole answer.
profiles: [gmail]
steps:
  - fault: {"on": FETCH, do: rewrite, find: '(?s)^.*\r\n(\w+ OK) [^\r]*\r\n$', with: "$1 Success [THROTTLED]\r\n"}
  - call: get_message
    with: {folder: INBOX, uid: 1, uidvalidity: 1001}
    expect: {message: {uid: 1}}
    wire: {min_seconds: 2}
  - fault: {"on": SEARCH, do: rewrite, find: '(\w+ OK) ', with: "$1 [THROTTLED] ", times: -1}
  - call: search_messages
    with: {folder: INBOX}
    expect: {total: 19, partial: true}
  - call: search_messages
    with: {folder: INBOX, query: "larger:100M"}
    expect: {total: 0, partial: true, errors: [{error: {contains: [throttled]}}]}
  - heal: true
  - fault: {"on": SEARCH|FETCH, do: rewrite, find: '(?s)^.*\r\n(\w+ OK) [^\r]*\r\n$', with: "$1 [THROTTLED] Success\r\n", times: -1}
  - call: search_messages
    with: {folder: INBOX}
    error: throttled
  - call: get_message
    with: {folder: INBOX, uid: 2, uidvalidity: 1001}
    error: throttled
