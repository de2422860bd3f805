about: Files nested too deep, or that inflate past the one budget, are refused.
fixture: old-and-nested-files
profiles: [dovecot]
steps:
  - call: read_attachment
    with: {folder: INBOX, uid: 3, uidvalidity: 1, index: 0, inner: [0, 0, 0, 0, 0]}
    expect: {entries: [{filename: bottom.txt}]}
  - call: read_attachment
    with: {folder: INBOX, uid: 3, uidvalidity: 1, index: 0, inner: [0, 0, 0, 0, 0, 0]}
    error: {contains: [too_large, 5 levels]}
  - call: read_attachment
    with: {folder: INBOX, uid: 3, uidvalidity: 1, index: 1}
    error: {contains: [too_large, 100 MiB]}
  - call: search_messages
    with: {query: "content:bottom-line subject:limits"}
    expect: {total: 0, partial: true}
