about: A lone text with a name is the body, a Wingdings letter is its picture, and odd dates are understood.
fixture: odd-bodies
profiles: [dovecot]
steps:
  - call: get_message
    with: {folder: INBOX, uid: 7, uidvalidity: 1}
    expect: {message: {markdown: The site visit moves to Thursday at nine.}}
  - call: get_message
    with: {folder: INBOX, uid: 15, uidvalidity: 1}
    expect: {message: {markdown: {contains: [See you at noon], lacks: [J]}}}
  - call: get_message
    with: {folder: INBOX, uid: 4, uidvalidity: 1}
    expect: {message: {sent_at: "2026-07-14T07:30:00Z"}}
  - call: get_message
    with: {folder: INBOX, uid: 3, uidvalidity: 1}
    expect: {message: {sent_at: "2026-03-17T15:15:00Z"}}
