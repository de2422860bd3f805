about: A search for a whole word finishes where describing its candidates takes longer than a call.
fixture: shuffled
profiles: [bare, dovecot]
steps:
  - speed: {bandwidth: 2000}
  - call: search_messages
    with: {query: "+Note", folder: INBOX, sort_by: uid, limit: 3}
    expect: {partial: true}
  - call: finish
    expect: {partial: false, messages: {length: 3}}
