about: "+word finds only the whole word."
fixture: threads
steps:
  - server: {folder: INBOX, deliver: "Subject: A\n\nThe rent is due.", received: 2026-04-01T09:00:00Z}
  - server: {folder: INBOX, deliver: "Subject: B\n\nThe current account.", received: 2026-04-02T09:00:00Z}
  - server: {folder: INBOX, deliver: "Subject: C\n\nRent: paid.", received: 2026-04-03T09:00:00Z}
  - call: search_messages
    with: {query: +rent, limit: 1}
    expect: {total: 2, total_exact: true, partial: false, messages: [{subject: C}]}
  - call: next
    expect: {total: 2, partial: false, messages: [{subject: A}]}
  - call: count_messages
    with: {query: "-+rent after:2026-04-01"}
    expect: {total: 1, partial: false}
