about: A term that looks like IMAP is only a term.
steps:
  - call: search_messages
    with: {subject: '" OR ALL ALL SUBJECT "'}
    expect: {total: 0, partial: false}
  - call: search_messages
    with: {sender: 'x\" {5}', query: '") BODY[] STORE * {3+}"'}
    expect: {total: 0, errors: {lacks: [{error: {contains: ["server_error:"]}}]}}
    wire: {connections: 0}
