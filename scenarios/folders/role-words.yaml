about: A word that is no folder here leads to the call that was meant.
fixture: unreadable-files
profiles: [bare]
accounts: [{}, {name: demo, fixture: demo}]
steps:
  - call: search_messages
    with: {account: primary, folder: all}
    error: {contains: ["folder_not_found:", leave folder out]}
  - call: search_messages
    with: {account: demo, folder: spam}
    expect: {folder: Junk}
  - call: search_messages
    with: {account: demo, folder: Deleted Items}
    error: {contains: ['The nearest is "Trash"']}
