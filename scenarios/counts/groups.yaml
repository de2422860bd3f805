about: Counts are exact, largest group first and months newest first.
steps:
  - call: count_messages
    with: {limit: 2}
    expect: {total: 48, partial: false, errors: [], total_groups: 8, groups: [{key: INBOX, count: 19, unread: 7}, {key: Sent, count: 9, unread: 0}]}
  - call: next
    expect: {groups: [{key: Archive}, {key: Receipts}]}
  - call: count_messages
    with: {folder: inbox, group_by: sender, limit: 2}
    expect: {total: 19, groups: [{key: maya@home.example.test, count: 5, unread: 1}, {key: priya.raman@fernhill.example.test, count: 2, unread: 2}]}
  - call: count_messages
    with: {folder: inbox, group_by: domain, limit: 2}
    expect: {groups: [{key: home.example.test, count: 5}, {key: fernhill.example.test, count: 3}]}
  - call: count_messages
    with: {sender: maya, group_by: month}
    expect: {total: 7, groups: [{key: 2026-03, count: 4}, {key: 2026-02, count: 1}, {key: 2026-01, count: 2}]}
