about: No term reaches a folder outside the allow-list, not even `me`, which looks at sent mail.
accounts: [{folders: [INBOX, Archive]}]
steps:
  - call: search_messages
    with: {query: "in:sent"}
    error: folder_not_allowed
  - call: search_messages
    with: {query: "label:Receipts OR from:maya"}
    error: folder_not_allowed
  - call: count_messages
    with: {query: "in:anywhere -in:sent -from:me"}
    expect: {total: 27, partial: false}
