about: INBOX and Sent are searched first, every account gets 90% of the call, and resume_call finishes the rest.
fixture: shuffled
profiles: [bare, dovecot]
accounts: [{name: home}, {name: work}]
steps:
  - speed: {search: 38ms}
  - speed: {search: 38ms}
    account: work
  - call: search_messages
    with: {query: slates}
    expect:
      total: 12
      total_exact: false
      partial: true
      errors: {contains: [{account: work, folder: Archive, error: {contains: [resume_call]}}], lacks: [{folder: INBOX}, {folder: Sent}]}
    wire: {min_seconds: 45, max_seconds: 50}
  - call: resume
    expect: {total: 16, partial: false}
    wire: {max_seconds: 45}
