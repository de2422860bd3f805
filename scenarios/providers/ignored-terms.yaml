about: A server that ignores FROM and SUBJECT is noticed, also in a count and under NOT.
profiles: [bare]
quirks: [ignores-header-terms]
accounts: [{name: a}, {name: b}, {name: c}]
steps:
  - call: search_messages
    with: {account: a, sender: maya}
    expect: {total: 7, partial: false}
  - call: count_messages
    with: {account: b, sender: maya}
    expect: {total: 7, partial: false}
  - call: count_messages
    with: {account: c, query: "-from:maya"}
    expect: {total: 41, partial: false}
