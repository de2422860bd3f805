about: A body is downloaded once in 30 seconds, for the message and its attachments.
profiles: [bare]
steps:
  - call: get_message
    with: &invoice {folder: INBOX, uid: 13, uidvalidity: 1001}
    expect: &read {message: {markdown: {contains: [invoice]}}}
  - advance: 29s
  - call: get_attachment
    with: {folder: INBOX, uid: 13, uidvalidity: 1001, index: 0}
    expect: {data: {contains: [JVBERi0]}}
    wire: {never: ['PEEK\[\d*\]'], sent: [FLAGS]}
  - call: get_message
    with: *invoice
    expect: *read
    wire: {never: ['PEEK\[\d*\]'], sent: [FLAGS, HEADER.FIELDS]}
  - advance: 1s
  - call: get_message
    with: *invoice
    expect: *read
    wire: {sent: ['PEEK\[\]']}
