about: A sort, count or local match that meets max_scan_messages says so.
settings: {max_scan_messages: 10}
steps:
  - call: search_messages
    with: {sort_by: sent_at}
    expect: {total: 48, sort_complete: false, sort_note: {contains: [max_scan_messages]}}
  - call: count_messages
    with: {folder: INBOX, group_by: sender}
    expect: &cut {partial: true, errors: [{folder: INBOX, error: {contains: [max_scan_messages]}}]}
  - call: search_messages
    with: {folder: INBOX, query: "has:invitation"}
    expect: *cut
