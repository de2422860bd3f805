about: Existence and flags are checked at each read, although the body is cached and the folder open.
steps:
  - call: get_message
    with: &keys {folder: INBOX, uid: 19, uidvalidity: 1001}
    expect: {message: {seen: false}}
  - server: {folder: INBOX, uid: 19, flags: ['\Seen']}
  - call: get_message
    with: *keys
    expect: {message: {seen: true}}
  - server: {folder: INBOX, deliver: "Subject: Just in\n\nHello.", received: 2026-04-01T09:00:00Z}
  - call: get_message
    with: {folder: INBOX, uid: 20, uidvalidity: 1001}
    expect: {message: {markdown: Hello.}}
  - server: {folder: INBOX, expunge: 19}
  - call: get_message
    with: *keys
    error: message_not_found
