about: Where the server matches whole words, a part of one is found in little mail. In much mail, a note says so.
profiles: [gmail]
accounts: [{name: few}, {name: many, fixture: medium}]
steps:
  - call: search_messages
    with: {account: few, query: invoic}
    expect: {total: 2, partial: false, note: {absent: true}}
  - call: search_messages
    with: {account: many, query: slate}
    expect: {total: 0, partial: false, note: {contains: [whole words]}}
  - call: search_messages
    with: {account: many, subject: roo}
    expect: {total: 20, partial: false, note: {absent: true}}
