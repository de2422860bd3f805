about: Damaged, unknown and oversized files are refused, and the next call is answered.
fixture: documents
profiles: [dovecot]
steps:
  - call: read_attachment
    with: {folder: INBOX, uid: 11, uidvalidity: 1, index: 0}
    error: {contains: ["unsupported", "PDF", "damaged"]}
  - call: read_attachment
    with: {folder: INBOX, uid: 11, uidvalidity: 1, index: 1}
    error: {contains: ["unsupported", "damaged"]}
  - call: read_attachment
    with: {folder: INBOX, uid: 11, uidvalidity: 1, index: 2}
    error: {contains: ["unsupported", "audio/wav", "get_attachment"]}
  - call: read_attachment
    with: {folder: INBOX, uid: 11, uidvalidity: 1, index: 3}
    error: {contains: ["too_large", "100 MiB"]}
  - call: read_attachment
    with: {folder: INBOX, uid: 11, uidvalidity: 1, index: 4}
    error: {contains: ["too_large", "100 megapixels"]}
  - call: read_attachment
    with: {folder: INBOX, uid: 6, uidvalidity: 1, index: 1}
    expect:
      filename: plots.json
      truncated: false
