about: A count past max_scan_messages is finished by resume_call, and its groups are then paged by cursor.
fixture: shuffled
profiles: [bare, dovecot]
settings: {max_scan_messages: 700}
steps:
  - call: count_messages
    with: {group_by: month, limit: 1}
    expect: {total: 2000, partial: true}
  - call: finish
    expect: {total: 2000, partial: false, groups: [{key: 2026-03, count: 2000}]}
