about: With All Mail hidden, a message still counts once, also if only a view shows it.
fixture: labels
accounts:
  - {name: labels, folders: [INBOX, Hobbies]}
  - {name: views, folders: ["[Gmail]/Messages envoyés", "[Gmail]/Suivis"]}
steps:
  - call: count_messages
    with: {account: labels}
    expect: {total: 2, partial: false, groups: [{key: INBOX, count: 2}]}
  - call: count_messages
    with: {account: views}
    expect: {total: 3, partial: false}
  - call: search_messages
    with: {account: views, query: "-in:inbox"}
    error: folder_not_allowed
