about: A query that is not understood is an error, and one that cannot match has a note. Neither is just "no mail".
profiles: [dovecot]
steps:
  - call: search_messages
    with: {query: "form:maya"}
    error: {contains: ["invalid_argument:", "form: is no operator", "filename, from", quotes make text literal]}
    wire: {connections: 0}
  - call: count_messages
    with: {query: "flight OR"}
    error: invalid_argument
  - call: search_messages
    with: {query: "-in:Reciepts"}
    error: {contains: ["folder_not_found:", Receipts]}
  - call: search_messages
    with: {query: '"form:maya"'}
    expect: {total: 0, partial: false, note: {contains: ["content:", "filename:"], lacks: [whole words]}}
  - call: search_messages
    with: {query: "after:2026-03-10 before:2026-03-10"}
    expect: {total: 0, note: {contains: [the next day]}}
  - call: count_messages
    with: {query: "newer_than:2d", before: "2020-01-01"}
    expect: {total: 0, note: {contains: [leave no time]}}
  - call: search_messages
    with: {query: "filename:nowhere.pdf"}
    expect: {total: 0, partial: false, note: {contains: [ZIP, "content:"]}}
