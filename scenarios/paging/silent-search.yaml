about: A search whose folder has opened may stay silent for longer than request_timeout_seconds.
fixture: shuffled
profiles: [bare, dovecot]
steps:
  - speed: {search: 40ms, folder: INBOX}
  - call: search_messages
    with: {query: slates}
    expect: {total: 8, partial: false}
    wire: {min_seconds: 30, max_seconds: 35}
