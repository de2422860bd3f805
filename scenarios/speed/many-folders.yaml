about: 300 folders cost one round trip for each 128 commands.
fixture: many-folders
profiles: [bare, dovecot]
steps:
  - call: list_folders
    expect: {contains: [{name: Projects/299}]}
  - call: search_messages
    with: {sender: needle@example.test}
    expect: {total: 20, partial: false, folders_queried: {length: 25}, folders_queried_omitted: 275}
    wire: {max_round_trips: 6}
  - call: list_folders
    with: {counts: true}
    expect: {contains: [{name: Projects/299, unread: 0}]}
    wire: {max_round_trips: 4}
