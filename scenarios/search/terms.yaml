about: Terms combine with AND, a recipient is in To or Cc, and quotes keep a phrase together.
steps:
  - call: search_messages
    with: {sort_by: uid, recipient: ashgrove}
    expect: {messages: [{folder: Archive, uid: 8}, {folder: INBOX, uid: 17}, {folder: INBOX, uid: 14}, {folder: Sent, uid: 7}]}
  - call: search_messages
    with: {sort_by: uid, recipient: ashgrove, sender: priya, subject: signage}
    expect: {messages: [{folder: INBOX, uid: 14}]}
  - call: search_messages
    with: {sort_by: uid, query: wendell spare}
    expect: {messages: [{uid: 19}]}
  - call: search_messages
    with: {sort_by: uid, query: '"spare key" wendell'}
    expect: {messages: [{uid: 19}]}
  - call: search_messages
    with: {sort_by: uid, query: '"wendell spare"'}
    expect: {total: 0, messages: []}
