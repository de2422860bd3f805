about: A cursor is good for ten minutes, and for its own question.
profiles: [bare]
steps:
  - call: search_messages
    with: {cursor: ABCDEFGHIJKL.0.2}
    error: {contains: [invalid_argument, without it]}
  - call: search_messages
    with: {limit: 2}
    expect: {next_offset: 2}
  - advance: 9m
  - call: next
    expect: {offset: 2, next_offset: 4}
  - advance: 11m
  - call: next
    error: {contains: [invalid_argument, ten minutes]}
