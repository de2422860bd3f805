about: Pages that are asked for by offset share its matches for 10 seconds, but never its flags.
profiles: [bare, dovecot]
steps:
  - call: search_messages
    with: {sort_by: uid, folder: INBOX, limit: 2}
    expect: {total: 19}
  - server: {folder: INBOX, uid: 17, flags: ['\Seen']}
  - server: {folder: INBOX, deliver: "Subject: Just in\n\nHello."}
  - advance: 9s
  - call: search_messages
    with: {sort_by: uid, folder: INBOX, limit: 2, offset: 2}
    expect: {total: 19, messages: [{uid: 17, seen: true}, {uid: 16}]}
    wire: {never: [SEARCH]}
  - advance: 1s
  - call: search_messages
    with: {sort_by: uid, folder: INBOX, limit: 2, offset: 4}
    expect: {total: 20, messages: [{uid: 16}, {uid: 15}]}
