about: One malformed encoded word does not mark a good server as undecoding.
fixture: malformed-subjects
profiles: [dovecot]
steps:
  - call: search_messages
    with: {query: zeppelin}
    expect: {total: 0, partial: false, errors: []}
