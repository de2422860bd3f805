about: A message that is deleted before its text is read gets a note in place of its preview.
profiles: [bare]
steps:
  - fault: {on: 'PEEK\[1\]', do: rewrite, find: '(?s)^.*\r\n(\S+ OK)', with: '$1', times: -1}
  - call: search_messages
    with: {folder: INBOX, limit: 1, preview: true}
    expect: {messages: [{uid: 19, preview: "", preview_note: {contains: [deleted]}}]}
