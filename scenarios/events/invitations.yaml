about: An invitation, its update and its cancellation are told apart, in the user's zone.
fixture: conversations
profiles: [dovecot, exchange]
settings: {timezone: America/Toronto}
steps:
  - call: search_messages
    with: {query: "has:invitation", preview: true, brief: true}
    expect:
      messages:
        - event: {kind: cancellation, sequence: 2, uid: review@example.test}
        - event: {kind: update, start: "2026-03-27T11:00:00-04:00", repeats: {contains: [all later, "-04:00"]}}
        - event: {kind: invitation, title: Review, start: "2026-03-20T10:00:00-04:00", end: "2026-03-20T10:45:00-04:00", repeats: FREQ=WEEKLY}
  - call: get_message
    with: {folder: Calendar, uid: 1, uidvalidity: 1}
    expect: {message: {event: {kind: invitation}, markdown: {contains: ["Dial-in: https://meet.example.test/7"]}}}
  - server: {folder: INBOX, received: 2026-04-01T00:00:00Z, deliver: "Subject: Sydney\nContent-Type: multipart/alternative; boundary=b\n\n--b\n\nWeekly.\n--b\nContent-Type: text/calendar\n\nBEGIN:VCALENDAR\nBEGIN:VEVENT\nRRULE:FREQ=WEEKLY;BYDAY=TU\nDTSTART;TZID=Australia/Sydney:20270105T090000\nEND:VEVENT\nEND:VCALENDAR\n--b--\n"}
  - call: search_messages
    with: {query: "subject:Sydney has:invitation", preview: true}
    expect: {messages: [{event: {start: "2027-01-04T17:00:00-05:00", repeats: {contains: [BYDAY=TU, "2027-01-05T09:00:00+11:00"]}}}]}
