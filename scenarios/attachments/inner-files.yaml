about: The indexes in `inner` lead from a ZIP through a forwarded mail and its PDF to the file in that.
fixture: old-and-nested-files
profiles: [dovecot]
steps:
  - call: read_attachment
    with: {folder: INBOX, uid: 2, uidvalidity: 1, index: 0}
    expect: {entries: [{index: 0, size_bytes: 15}, {index: 1, filename: forwarded.eml}]}
  - call: read_attachment
    with: {folder: INBOX, uid: 2, uidvalidity: 1, index: 0, inner: [1]}
    expect: {markdown: {contains: [The bill is attached.]}, entries: [{filename: bill.pdf}]}
  - call: read_attachment
    with: {folder: INBOX, uid: 2, uidvalidity: 1, index: 0, inner: [1, 0]}
    expect: {markdown: {contains: ["trellis: 84.20"]}, pages: 1, entries: [{filename: bill.xml}]}
  - call: read_attachment
    with: {folder: INBOX, uid: 2, uidvalidity: 1, index: 0, inner: [1, 0, 0]}
    expect: {inner: [1, 0, 0], filename: bill.xml, markdown: {contains: [espalier]}}
  - call: read_attachment
    with: {folder: INBOX, uid: 2, uidvalidity: 1, index: 2, inner: [0]}
    expect: {filename: logs/pump.log, markdown: pump stopped}
  - call: read_attachment
    with: {folder: INBOX, uid: 2, uidvalidity: 1, index: 0, inner: [2]}
    error: {contains: [invalid_argument, 0 to 1]}
  - call: read_attachment
    with: {folder: INBOX, uid: 2, uidvalidity: 1, index: 0, inner: [-1]}
    error: invalid_argument
  - call: read_attachment
    with: {folder: INBOX, uid: 2, uidvalidity: 1, index: 0, inner: [0, 0]}
    error: {contains: [invalid_argument, holds no others]}
  - call: search_messages
    with: {query: "content:espalier subject:files"}
    expect: {total: 1, messages: [{uid: 2}]}
