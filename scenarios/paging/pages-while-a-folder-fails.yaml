about: The mail of a folder that fails on a later page comes once the folder answers again.
fixture: shuffled
profiles: [bare, dovecot]
steps:
  - call: search_messages
    with: {subject: roof, limit: 3}
    expect: {total: 8, messages: [{folder: Sent}, {folder: Archive, uid: 2}, {folder: Sent}]}
  - fault: {on: EXAMINE|NOOP, folder: Archive, do: "no", times: -1}
  - call: next
    expect: {partial: true, messages: [{folder: INBOX, uid: 4}, {folder: Sent, uid: 2}, {folder: Sent, uid: 1}]}
  - heal: true
  - call: next
    expect: {partial: false, next_offset: null, messages: [{folder: Archive, uid: 1}, {folder: INBOX, uid: 3}]}
