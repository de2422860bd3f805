about: "`content:` searches attachments. It names the files that it could not open, and counts those without text."
fixture: documents
profiles: [dovecot, gmail]
steps:
  - call: search_messages
    with: {query: 'content:"end of part 10"', limit: 1}
    expect:
      partial: true
      messages: [{uid: 1}]
      errors: {contains: [{uid: 10, error: {contains: [password]}}], lacks: [{uid: 9}]}
      note: {contains: [no text to search]}
  - call: search_messages
    with: {query: "content:zeppelin filename:report.pdf"}
    expect: {total: 0, total_exact: true, partial: false}
    wire: {never: ['FETCH ([2-9]|1\d) .*PEEK\[\d*\]']}
