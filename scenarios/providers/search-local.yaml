about: "`search: local` is exact on a server whose text search finds nothing."
profiles: [netease]
quirks: [empty-text-search]
accounts: [{search: local}]
steps:
  - call: search_messages
    with: {sender: MAYA, subject: key}
    expect: {partial: false, messages: [{uid: 19}]}
  - call: search_messages
    with: {query: spare}
    expect: {partial: false, messages: [{uid: 19}]}
