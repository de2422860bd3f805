about: A message is read with its headers, text and attachments, and stays unread.
steps:
  - call: get_message
    with: &invoice {folder: INBOX, uid: 13, uidvalidity: 1001}
    expect:
      account: primary
      folder: INBOX
      uidvalidity: 1001
      message:
        uid: 13
        subject: Invoice TH-2026-0317
        references: []
        markdown: {contains: [invoice]}
        body_truncated: false
        next_body_offset: null
        attachments: [{index: 0, filename: invoice-TH-2026-0317.pdf, content_type: application/pdf, content_id: ""}]
  - call: get_message
    with: *invoice
    expect: {message: {seen: false, flags: ['\Flagged']}}
  - call: get_message
    with: {folder: INBOX, uid: 9, uidvalidity: 1001}
    expect: {message: {references: {length: 5}, markdown: {contains: ["£1,780"]}}}
