about: The query takes Gmail's operators, with OR, NOT and parentheses, and the other arguments are ANDed with it.
steps:
  - call: search_messages
    with: {query: "from:maya has:attachment"}
    expect: {partial: false, messages: [{uid: 10}, {uid: 8}]}
  - call: search_messages
    with: {query: "from:(okafor OR june) -in:archive"}
    expect: {partial: false, messages: [{folder: INBOX, uid: 12}, {folder: INBOX, uid: 9}]}
  - call: search_messages
    with: {query: "subject:parcel OR subject:ticket OR filename:.csv", before: 2026-03-01}
    expect: {partial: false, messages: [{folder: INBOX, uid: 4}, {folder: Trash, uid: 2}]}
  - call: search_messages
    with: {query: "is:unread NOT (is:bulk OR is:important) in:inbox"}
    expect: {partial: false, folders_queried: [INBOX], messages: [{uid: 19}, {uid: 18}, {uid: 16}, {uid: 14}]}
  - call: search_messages
    with: {query: "list:pottingshed -is:unread"}
    expect: {partial: false, messages: [{folder: Archive, uid: 5}]}
  - call: count_messages
    with: {query: "-list:pottingshed"}
    expect: {total: 46, partial: false}
  - call: search_messages
    with: {query: "has:invitation OR is:draft OR (in:spam after:2026/03/01)"}
    expect: {partial: false, messages: [{folder: Drafts}, {folder: INBOX, uid: 14}, {folder: Junk, uid: 2}]}
  - call: search_messages
    with: {query: "from:me with:okafor", sort_order: asc}
    expect: {partial: false, messages: [{folder: Sent, uid: 1}, {uid: 2}, {uid: 8}]}
  - call: search_messages
    with: {query: "in:anywhere", sort_by: size, limit: 2}
    expect: {sort_complete: true, messages: [{folder: INBOX, uid: 9}, {folder: Archive, uid: 6}]}
