about: An account whose allowed folders have all gone does not drop out of a search unnoticed.
profiles: [bare]
accounts: [{name: home}, {name: work, folders: [Receipts]}]
steps:
  - server: {folder: Receipts, rename: Bills}
    account: work
  - call: search_messages
    with: {limit: 1}
    expect: {partial: true, errors: [{account: work}]}
