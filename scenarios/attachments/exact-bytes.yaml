about: An attachment's exact bytes come in base64, within max_attachment_bytes.
fixture: odd-mail
settings: {max_attachment_bytes: 15}
steps:
  - call: get_attachment
    with: {folder: INBOX, uid: 10, uidvalidity: 1, index: 0}
    expect: {index: 0, content_type: application/pdf, size_bytes: 15, encoding: base64, data: JVBERi0xLjQKJSVFT0YK}
  - call: get_attachment
    with: {folder: INBOX, uid: 10, uidvalidity: 1, index: 4}
    error: {contains: ["too_large:", max_attachment_bytes]}
  - call: get_attachment
    with: {folder: INBOX, uid: 10, uidvalidity: 1, index: 5}
    error: {contains: ["invalid_argument:", "0 to 4"]}
  - call: get_attachment
    with: {folder: INBOX, uid: 1, uidvalidity: 1, index: 0}
    error: {contains: ["no attachments"]}
