about: The user is found behind a plus-address, and a sender behind a mailing list.
fixture: matching
steps:
  - call: search_messages
    with: {folder: INBOX, query: 'to:me subject:kitchen'}
    expect: {partial: false, total_exact: true, messages: [{uid: 8}]}
  - call: search_messages
    with: {folder: INBOX, query: 'from:oda@home.example.test'}
    expect: {partial: false, total_exact: true, messages: [{uid: 9}]}
  - call: search_messages
    with: {folder: INBOX, query: 'from:<oda@home.example.test>'}
    expect: {partial: false, total_exact: true, messages: [{uid: 9}]}
