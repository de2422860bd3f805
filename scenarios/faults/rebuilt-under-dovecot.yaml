about: A folder that Dovecot refuses on the kept connection, after its index was rebuilt, is opened on a new one.
profiles: [dovecot]
steps:
  - call: list_folders
    expect: {contains: [{name: INBOX}]}
  - fault: {on: EXAMINE, do: "no", text: Mailbox was deleted under us}
  - call: search_messages
    with: {folder: INBOX, seen: true, limit: 1}
    expect: {partial: false, messages: {length: 1}}
    wire: {connections: 1}
