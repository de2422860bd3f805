about: An empty answer says so where the server matches whole words, and a part of a subject is still found.
profiles: [gmail]
steps:
  - call: search_messages
    with: {query: invoic}
    expect: {total: 0, partial: false, note: {contains: [whole words]}}
  - call: search_messages
    with: {subject: invoic}
    expect: {partial: false, messages: [{uid: 13}], note: {contains: [all 48 messages]}}
