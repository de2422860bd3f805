about: Counts say who a person is, whom the user writes to, and how to leave a newsletter.
fixture: conversations
steps:
  - call: count_messages
    with: {sender: me, group_by: recipient, query: "-in:drafts"}
    expect:
      total: 3
      groups:
        - {key: ana@example.test, count: 2, name: "Silva, Ana", last_at: "2026-03-08T10:00:00Z", latest: {folder: Sent, uid: 2}}
        - {key: roofer@example.test, name: {absent: true}}
        - {key: tom@example.test, count: 1}
  - call: count_messages
    with: {query: "is:bulk -from:ana", group_by: sender}
    expect: {groups: [{name: Garden News, unread: 1, latest: {folder: INBOX, uid: 8}}]}
  - call: get_message
    with: {folder: INBOX, uid: 8, uidvalidity: 1, all_headers: true}
    expect:
      message:
        bulk: true
        list_id: <news.garden.example.test>
        delivered_to: robin@example.test
        unsubscribe: ["mailto:leave@garden.example.test", "https://garden.example.test/leave?u=1"]
        headers: {length: 8, contains: [{name: Subject, value: Spring}]}
