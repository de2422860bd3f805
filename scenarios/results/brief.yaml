about: A brief result keeps what a reader needs, and every sign that something is missing.
fixture: conversations
profiles: [dovecot]
settings: {timezone: Europe/Berlin}
steps:
  - call: get_message
    with: {folder: INBOX, uid: 8, uidvalidity: 1, brief: true}
    expect:
      account: {absent: true}
      message:
        to: {absent: true}
        message_id: {absent: true}
        body_truncated: {absent: true}
        unread: true
        received_at: "2026-03-12T11:00:00+01:00"
        links_shortened: 2
        markdown: {contains: ["(click.example.test/…)"], max_length: 130}
  - call: get_message
    with: {folder: INBOX, uid: 8, uidvalidity: 1, brief: true, max_chars: 10}
    expect: {message: {body_truncated: true, next_body_offset: 10}}
  - call: next
    expect: {message: {markdown: (click.exa}}
  - call: search_messages
    with: {subject: Spring, brief: true, preview: true}
    expect: {total: 1, partial: {absent: true}, messages: [{preview: "Sow beans now. Bean | Month Broad | March More:"}]}
  - call: get_messages
    with: {brief: true, messages: [{folder: INBOX, uid: 7, uidvalidity: 1}, {folder: INBOX, uid: 99, uidvalidity: 1}]}
    expect: {messages: [{to: '"Silva, Ana" <ana@example.test>', cc: {absent: true}}, {error: {contains: [message_not_found]}}]}
  - call: get_thread
    with: {folder: INBOX, uid: 1, uidvalidity: 1, brief: true, bodies: true, limit: 1}
    expect: {total: 4, truncated: true, messages: [{markdown: "Yes, I th"}]}
