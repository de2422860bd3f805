about: A page whose rows and previews take longer than a call is finished by resuming.
fixture: large
profiles: [bare]
settings: {call_timeout_seconds: 10}
steps:
  - call: list_folders
    expect: {contains: [{name: INBOX}]}
  - speed: {bandwidth: 1500}
  - call: search_messages
    with: {sender: roofer@example.test, preview: true, sort_by: uid}
    expect: {partial: true}
  - call: finish
    expect: {partial: false, messages: {length: 10, contains: [{preview: {contains: [Point]}}]}}
