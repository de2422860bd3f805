about: A thread of 50 short mails with a large logo each is read whole over a line of 1 Mbit/s.
fixture: thread-with-logos
profiles: [bare, dovecot]
settings: {max_result_chars: 100000}
steps:
  - speed: {bandwidth: 125000}
  - call: get_thread
    with: {folder: INBOX, uid: 3, uidvalidity: 1, bodies: true}
    expect: {total: 50, partial: false, messages: {length: 50, contains: [{markdown: {contains: [Point 49]}}]}}
    wire: {max_bytes: 1000000}
