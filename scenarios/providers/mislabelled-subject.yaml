about: A lone mislabelled subject does not discredit a good server.
fixture: mislabelled-subject
profiles: [dovecot]
steps:
  - call: search_messages
    with: {query: Zürich}
    expect: {total: 0, partial: false, errors: []}
