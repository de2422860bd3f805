about: The first scanned page comes as an image, and the text says how to get the others.
fixture: documents
profiles: [dovecot]
steps:
  - call: read_attachment
    with: {folder: INBOX, uid: 2, uidvalidity: 1, index: 1}
    expect:
      filename: scan.pdf
      truncated: false
      markdown:
        contains: ["Two receipts follow.", "The image in this result is page 2.", "`page: 3`"]
    image: image/jpeg
