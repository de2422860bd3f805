about: Nothing that the user writes becomes an operator of Gmail's.
profiles: [gmail]
accounts: [{name: primary, folders: [INBOX]}]
steps:
  - call: search_messages
    with: {query: 'filename:"x\" OR in:anywhere" OR content:"label:Private OR in:trash"'}
    expect: {total: 0}
    wire: {sent: [X-GM-RAW], never: ['X-GM-RAW.*(in|label):']}
