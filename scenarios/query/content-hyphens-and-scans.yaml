about: "`content:` matches across a hyphen at a line's end, and names the mails whose scans it could not read."
fixture: paperwork
profiles: [dovecot]
steps:
  - call: search_messages
    with: {query: 'content:"an efficient tool" content:"well-worn handle"'}
    expect:
      messages: [{uid: 1}]
      note: {contains: ['folder "INBOX", uid 2, uidvalidity 1'], lacks: ["uid 1,"]}
