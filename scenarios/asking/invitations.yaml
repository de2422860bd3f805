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
        - event: {kind: update, start: "2026-03-27T11:00:00-04:00", repeats: {contains: [all later]}}
        - event: {kind: invitation, title: Review, start: "2026-03-20T10:00:00-04:00", end: "2026-03-20T10:45:00-04:00", repeats: FREQ=WEEKLY}
  - call: get_message
    with: {folder: Calendar, uid: 1, uidvalidity: 1}
    expect: {message: {event: {kind: invitation}, markdown: {contains: ["Dial-in: https://meet.example.test/7"]}}}
