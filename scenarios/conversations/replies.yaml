about: A reply counts wherever it lies; a draft, an automatic reply or a bounce is none. Mail that bounced awaits nobody.
fixture: conversations
settings: {timezone: America/Toronto}
steps:
  - call: list_conversations
    with: {before: 2026-03-14}
    expect:
      partial: false
      conversations:
        - {subject: Spring, awaiting: {absent: true}}
        - {subject: Minutes, awaiting: {absent: true}}
        - {subject: Receipt, awaiting: {absent: true}}
        - {subject: A quote, awaiting: {absent: true}, matched: 2}
        - {subject: Keys, awaiting: them, people: ["Silva, Ana"], latest: {preview: I am away.}}
        - subject: Offsite venue
          people: [Tom Becker]
          matched: 3
          unread: 3
          awaiting: me
          account: {absent: true}
          latest: {folder: INBOX, uid: 2, from: Tom Becker <tom@example.test>, received_at: "2026-03-03T05:00:00-05:00", preview: {contains: [19th]}}
  - call: list_conversations
    with: {awaiting: me}
    expect: {conversations: [{subject: Offsite venue}]}
  - call: list_conversations
    with: {awaiting: them}
    expect: {conversations: [{subject: Keys}]}
  - call: list_conversations
    with: {folder: junk}
    expect: {conversations: [{subject: A prize, awaiting: {absent: true}}]}
  - call: list_conversations
    with: {query: "in:drafts"}
    expect: {conversations: [{subject: Offsite venue, matched: 1, latest: {folder: INBOX}}]}
  - server: {folder: INBOX, uid: 2, flags: ['\Answered']}
  - call: list_conversations
    with: {awaiting: me}
    expect: {conversations: []}
