about: One page of a PDF comes as text and image; a page that does not exist is refused.
fixture: documents
profiles: [dovecot]
steps:
  - call: read_attachment
    with: {folder: INBOX, uid: 1, uidvalidity: 1, index: 0, page: 3}
    expect:
      filename: report.pdf
      truncated: false
      markdown:
        contains: ["## Page 3 of 10", "End of part 3."]
        lacks: ["End of part 2.", "End of part 4."]
    image: image/jpeg
  - call: read_attachment
    with: {folder: INBOX, uid: 1, uidvalidity: 1, index: 0, page: 11}
    error: {contains: ["invalid_argument", "1 to 10"]}
  - call: read_attachment
    with: {folder: INBOX, uid: 3, uidvalidity: 1, index: 0, page: 1}
    error: invalid_argument
