about: A picture comes as an image block, turned upright.
fixture: documents
profiles: [dovecot]
steps:
  - call: read_attachment
    with: {folder: INBOX, uid: 9, uidvalidity: 1, index: 0}
    expect:
      filename: photo.jpg
      truncated: false
      markdown:
        contains: ["1200 × 2400"]
    image: image/jpeg
  - call: read_attachment
    with: {folder: INBOX, uid: 9, uidvalidity: 1, index: 1}
    expect:
      filename: logo.png
      truncated: false
    image: image/png
  - call: read_attachment
    with: {folder: INBOX, uid: 9, uidvalidity: 1, index: 2}
    expect:
      filename: logo.gif
      truncated: false
    image: image/png
