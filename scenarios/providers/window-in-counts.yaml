about: The window shows in a folder's counts too.
fixture: past-the-window
profiles: [yahoo]
steps:
  - call: list_folders
    with: {counts: true}
    expect: [{messages: 12000}]
