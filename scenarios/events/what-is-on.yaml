about: An event says what is really on, across the end of daylight time and of the year.
fixture: events
profiles: [dovecot]
now: 2026-10-19T12:00:00Z
steps:
  - call: get_message
    with: {folder: INBOX, uid: 1, uidvalidity: 1}
    expect: {message: {event: {exceptions: 2, next: ["2026-10-20T07:00:00Z", "2026-10-27T08:00:00Z", "2026-11-17T08:00:00Z"], more_events: {absent: true}}}}
  - call: get_message
    with: {folder: INBOX, uid: 2, uidvalidity: 1}
    expect: {message: {event: {next: ["2026-11-05T11:00:00Z", "2026-12-05T11:00:00Z", "2027-01-05T11:00:00Z"], exceptions: {absent: true}}}}
  - call: get_message
    with: {folder: INBOX, uid: 3, uidvalidity: 1}
    expect: {message: {event: {title: Never, next: {absent: true}}}}
  - call: get_message
    with: {folder: INBOX, uid: 4, uidvalidity: 1}
    expect: {message: {event: {kind: proposal}}}
  - call: get_message
    with: {folder: INBOX, uid: 5, uidvalidity: 1}
    expect: {message: {event: {kind: reply, answer: declined}}}
  - call: get_message
    with: {folder: INBOX, uid: 6, uidvalidity: 1}
    expect: {message: {event: {title: To Ghent, more_events: 1}}}
  - call: get_message
    with: {folder: INBOX, uid: 7, uidvalidity: 1}
    expect: {message: {event: {start: "2026-12-04"}}}
  - call: get_message
    with: {folder: INBOX, uid: 8, uidvalidity: 1}
    expect: {message: {event: {superseded: {absent: true}}}}
  - call: search_messages
    with: {subject: Dinner, preview: true}
    expect: {messages: [{event: {kind: cancellation, superseded: {absent: true}}}, {event: {kind: invitation, superseded: true}}]}
