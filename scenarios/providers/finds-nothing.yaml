about: A server whose search finds nothing for any text is noticed, and the mail is matched here.
profiles: [netease]
quirks: [empty-text-search]
accounts: [{name: a}, {name: b}]
steps:
  - call: search_messages
    with: {account: a, sender: MAYA, subject: key}
    expect: {partial: false, messages: [{uid: 19}]}
  - call: search_messages
    with: {account: a, query: feed Biscuit}
    expect: {partial: false, messages: [{uid: 19}]}
  - call: count_messages
    with: {account: b, query: "-from:maya"}
    expect: {total: 41, partial: false}
