about: The role archive covers the folders below it. For a named folder, a note says that those below were not searched.
fixture: matching
steps:
  - call: search_messages
    with: {folder: archive, query: lease}
    expect: {messages: [{folder: Archive/2025}], note: {absent: true}}
  - call: search_messages
    with: {query: in:archive lease}
    expect: {messages: [{folder: Archive/2025}]}
  - call: search_messages
    with: {folder: Clients, query: lease}
    expect: {total: 0, note: {contains: [below]}}
