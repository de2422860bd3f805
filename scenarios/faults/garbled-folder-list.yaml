about: list_folders says so when a line of the server's list made no sense.
profiles: [bare]
steps:
  - fault: {on: LIST, do: rewrite, find: '"/" "?Receipts"?', with: ''}
  - call: list_folders
    expect: {contains: [{name: INBOX}, {name: "", selectable: false, error: {contains: [folder list]}}], lacks: [{name: Receipts}]}
