about: A bounce says who was not reached and joins its thread. A reaction is no attachment. Mail is counted by list.
fixture: waiting
steps:
  - call: get_message
    with: {folder: INBOX, uid: 11, uidvalidity: 1}
    expect: {message: {markdown: {contains: ["Not delivered to karl@example.test: 550 No such user"]}}}
  - call: get_thread
    with: {folder: INBOX, uid: 11, uidvalidity: 1}
    expect: {messages: [{subject: The fence}, {subject: Undelivered mail}]}
  - call: get_thread
    with: {folder: Sent, uid: 4, uidvalidity: 1}
    expect: {messages: [{subject: The fence}, {subject: Undelivered mail}], note: {absent: true}}
  - call: get_thread
    with: {folder: INBOX, uid: 14, uidvalidity: 1}
    expect: {messages: [{subject: "Re: The recipe"}], note: {contains: [not found]}}
  - call: search_messages
    with: {subject: Photos, has_attachment: true}
    expect: {messages: []}
  - call: count_messages
    with: {group_by: list}
    expect: {groups: {contains: [{key: choir.example.test, count: 2}]}}
