about: Mail whose only sign of a list is List-Unsubscribe is bulk, also where the server does not pick out that field.
fixture: labels
steps:
  - server: {folder: Hobbies, deliver: "Subject: Offers\nList-Unsubscribe: <mailto:leave@example.test>\n\nBuy."}
  - call: search_messages
    with: {folder: Hobbies, query: "is:bulk subject:Offers"}
    expect: {total: 1, messages: [{bulk: true}]}
