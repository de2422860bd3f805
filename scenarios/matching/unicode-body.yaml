about: A query outside ASCII finds a word in an ISO-2022-JP body.
profiles: [bare, dovecot, gmail, yahoo]
steps:
  - call: search_messages
    with: {query: 和紙}
    expect: {partial: false, messages: [{uid: 1}]}
