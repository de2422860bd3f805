about: An untagged NO in place of rows, matches or folders never passes for "there are none".
profiles: [bare]
steps:
  - fault: {on: FETCH, do: rewrite, find: '(?s)\* \d+ FETCH .*\)\r\n', with: "* NO Backend unavailable\r\n", times: -1}
  - call: count_messages
    with: {folder: INBOX, group_by: sender}
    error: server_error
  - call: get_message
    with: {folder: INBOX, uid: 19, uidvalidity: 1001}
    error: server_error
  - heal: true
  - fault: {on: SEARCH, do: rewrite, find: '\* SEARCH[^\r]*', with: "* NO No index\r\n* SEARCH"}
  - call: search_messages
    with: {folder: INBOX}
    error: server_error
  - fault: {on: LIST, do: rewrite, find: '\* LIST [^\r]*Receipts"?', with: '* NO Could not list every mailbox'}
  - call: count_messages
    expect: {partial: true}
  - fault: {on: SEARCH, do: rewrite, find: '^', with: "* NO [ALERT] The mailbox is nearly full\r\n"}
  - call: search_messages
    with: {folder: INBOX}
    expect: {total: 19, partial: false}
