about: A bad argument is named with its fix, before any connection is made.
profiles: [bare]
steps:
  - call: search_messages
    with: {from: maya}
    error: {contains: ["invalid_argument:", '"from"', "sender, recipient"]}
  - call: search_messages
    with: {since: last week}
    error: {contains: ["invalid_argument:", since, YYYY-MM-DD]}
  - call: search_messages
    with: {before: 2026-02-30}
    error: {contains: ["invalid_argument:", before, YYYY-MM-DD]}
  - call: search_messages
    with: {since: 2026-03-01, before: 2026-03-01}
    error: {contains: ["before must be after since"]}
  - call: search_messages
    with: {subject: "x\r\nA1 DELETE INBOX"}
    error: {contains: ["subject holds a line break"]}
  - call: search_messages
    with: {query: "a\0b"}
    error: {contains: [query, NUL]}
  - call: search_messages
    with: {folder: "INBOX\r\nA1 EXPUNGE"}
    error: {contains: ["folder holds a line break"]}
  - call: search_messages
    with: {limit: 101}
    error: {contains: ["limit must be from 1 to 100", max_results]}
  - call: search_messages
    with: {limit: -1}
    error: {contains: ["limit must be from 1 to 100"]}
  - call: search_messages
    with: {limit: 2.5}
    error: {contains: ["limit must be a whole number"]}
  - call: search_messages
    with: {offset: -1}
    error: {contains: ["offset must be a whole number"]}
  - call: search_messages
    with: {sort_by: date}
    error: {contains: ["received_at, sent_at, size, uid"]}
  - call: search_messages
    with: {seen: maybe}
    error: {contains: ["seen must be true or false"]}
  - call: get_message
    with: {folder: INBOX, uid: 1}
    error: {contains: ["uidvalidity is required"]}
  - call: get_message
    with: {folder: INBOX, uid: 0, uidvalidity: 1001}
    error: {contains: ["uid must be a whole number from 1"]}
  - call: get_message
    with: {folder: INBOX, uid: 1, uidvalidity: 1001, max_chars: 100001}
    error: {contains: [max_chars, max_text_length]}
  - call: get_messages
    with: {messages: []}
    error: {contains: ["from 1 to 20"]}
  - call: list_folders
    expect: {length: 8}
    wire: {connections: 1}
