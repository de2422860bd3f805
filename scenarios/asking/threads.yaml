about: Thread-Index and encoded References link mail, copies count once, and only history that a member holds goes.
fixture: reported-threads
steps:
  - call: get_thread
    with: {folder: INBOX, uid: 10, uidvalidity: 1}
    expect: {total: 2, messages: [{subject: Van hire}, {subject: "RE: Van hire"}]}
  - call: get_thread
    with: {folder: INBOX, uid: 7, uidvalidity: 1}
    expect: {total: 2, messages: [{subject: Quote for the fence}, {uid: 6}]}
  - call: get_thread
    with: {folder: INBOX, uid: 13, uidvalidity: 1}
    expect: {total: 2}
  - call: get_thread
    with: {folder: INBOX, uid: 1, uidvalidity: 1, bodies: true}
    expect: {messages: {contains: [{uid: 2, markdown: {contains: [Green please, Twelve], lacks: [Hello Tom]}}]}}
  - call: get_messages
    with: {strip_quotes: true, messages: [{folder: INBOX, uid: 3, uidvalidity: 1}, {folder: INBOX, uid: 8, uidvalidity: 1}]}
    expect: {messages: [{markdown: "Ja, gärna!"}, {markdown: "Torsdag passer fint.\n\nMvh Mette"}]}
  - call: get_message
    with: {folder: INBOX, uid: 5, uidvalidity: 1}
    expect: {message: {markdown: {contains: [Room Juniper]}, event: {location: Room Juniper}}}
  - call: search_messages
    with: {recipient: petra@example.test}
    expect: {messages: [{bcc: {contains: [petra@example.test]}}]}
