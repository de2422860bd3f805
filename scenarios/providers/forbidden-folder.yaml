about: A folder that is listed but may not be read is named with the cause and the remedy.
profiles: [bare]
steps:
  - server: {folder: Drafts, forbid: true}
  - call: search_messages
    with: {limit: 1}
    expect: {partial: true, errors: [{folder: Drafts, error: {contains: [not let this user read it, allow-list], lacks: [Try again]}}]}
  - call: list_folders
    with: {counts: true}
    expect: {contains: [{name: Drafts, error: {contains: [not let this user read it]}}]}
