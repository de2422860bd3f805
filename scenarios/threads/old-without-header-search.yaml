about: Where HEADER search is broken, an old thread is looked for around its own date.
fixture: large
profiles: [yahoo]
steps:
  - call: get_thread
    with: {folder: INBOX, uid: 3, uidvalidity: 1}
    expect: {scan_truncated: true, total: 20}
