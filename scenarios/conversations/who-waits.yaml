about: >
  People who wait come before alerts and thanks. A forward is no reply, but one from another account is. An acceptance
  and a reaction await nothing, and a quote, a signature or a link asks no question.
accounts:
  - {name: home, fixture: waiting}
  - {name: work, fixture: waiting-at-work, addresses: [r.vale@office.example.test]}
steps:
  - call: list_conversations
    with: {account: home, awaiting: me, limit: 6}
    expect:
      partial: false
      note: {contains: ["3"]}
      conversations:
        - {subject: "Declined: Walk"}
        - {subject: The hall}
        - {subject: Parcel, later_mail: true, draft: {absent: true}}
        - {subject: Visit, draft: true, later_mail: {absent: true}}
        - {subject: Piano lessons}
        - {subject: The lease}
  - call: next
    expect: {conversations: [{subject: "Re: The recipe"}, {subject: Card used}, {subject: Low balance}]}
  - call: list_conversations
    with: {account: home, awaiting: them}
    expect: {conversations: [{subject: The boiler}, {subject: Photos}, {subject: Birthday}]}
  - call: list_conversations
    with: {account: home, subject: Visit}
    expect: {conversations: [{awaiting: me, draft: {absent: true}}]}
