about: A search for a whole word finishes where reading its candidates takes longer than a call.
fixture: shuffled
profiles: [bare, dovecot]
steps:
  - speed: {bandwidth: 1000}
  - call: search_messages
    with: {query: "+Note", folder: INBOX, sort_by: uid, limit: 100}
    expect: {partial: true}
  - call: finish
    expect: {partial: false, messages: {contains: [{uid: 799}]}}
