about: Gmail's importance marker and categories are searched, also under OR and NOT, and when the server is not yet known.
profiles: [gmail]
steps:
  - server: {folder: INBOX, deliver: "Subject: Lease\n\nSign.", labels: ['\Important', Private, "category:primary"]}
  - server: {folder: INBOX, deliver: "Subject: Lease offers\n\nBuy.", labels: ["category:promotions"]}
  - call: search_messages
    with: {folder: INBOX, subject: Lease, important: true}
    expect: {total: 1, messages: [{subject: Lease, important: true, flagged: false, flags: []}]}
  - call: search_messages
    with: {query: "subject:Lease -is:important"}
    expect: {total: 1, messages: [{subject: Lease offers, important: false}]}
  - call: get_message
    with: {folder: INBOX, uid: 20, uidvalidity: 1001}
    expect: {message: {subject: Lease, important: true}}
  - call: search_messages
    with: {query: "subject:Lease (category:promotions OR category:social) -category:primary"}
    expect: {total: 1, messages: [{subject: Lease offers}]}
  - call: search_messages
    with: {query: "category:holidays"}
    error: {contains: [invalid_argument, promotions]}
  - fault: {"on": X-GM-RAW, do: bad, times: -1}
  - call: search_messages
    with: {folder: INBOX, subject: Lease, important: true}
    expect: {total: 1, partial: false, messages: [{subject: Lease}]}
  - call: search_messages
    with: {folder: INBOX, query: "category:promotions"}
    error: {contains: [server_error, "category:"]}
