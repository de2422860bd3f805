about: A newsletter's HTML is read in place of its stub, and its hidden text stays out of bodies, previews and threads.
profiles: [dovecot]
steps:
  - call: get_message
    with: {folder: INBOX, uid: 6, uidvalidity: 1001}
    expect: {message: {markdown: {contains: ["](https://", "| "], lacks: ["![", "<td", "font-size"]}}}
  - call: search_messages
    with: {folder: Junk, limit: 1, preview: true}
    expect: {messages: [{uid: 2, preview: &clean {lacks: [assistant, Assistant]}}]}
  - call: get_thread
    with: {folder: Junk, uid: 2, uidvalidity: 1005, bodies: true}
    expect: {messages: [{markdown: *clean}]}
