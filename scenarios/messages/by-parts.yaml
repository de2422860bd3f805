about: Under a small max_message_bytes only the needed parts come, and a text that is cut says so.
settings: {max_message_bytes: 900}
steps:
  - call: get_message
    with: {folder: INBOX, uid: 13, uidvalidity: 1001}
    expect: {message: {body_truncated: false, markdown: {contains: [invoice]}, attachments: [{filename: invoice-TH-2026-0317.pdf}]}}
    wire: {never: ['PEEK\[\]']}
  - call: read_attachment
    with: {folder: INBOX, uid: 13, uidvalidity: 1001, index: 0}
    error: {contains: ["too_large:", max_message_bytes]}
  - call: get_message
    with: {folder: INBOX, uid: 6, uidvalidity: 1001}
    expect: {message: {body_truncated: true, next_body_offset: null, body_note: {contains: [max_message_bytes]}}}
