about: A PDF comes as text by page, and a long one is read on by offset.
fixture: documents
profiles: [dovecot]
steps:
  - call: read_attachment
    with: {folder: INBOX, uid: 1, uidvalidity: 1, index: 0, max_chars: 5000}
    expect:
      filename: report.pdf
      truncated: true
      next_offset: 5000
      markdown:
        contains: ["## Page 1 of 10", "| A1 | 101 m² | €41.50 |"]
        lacks: ["End of part 10."]
  - call: read_attachment
    with: {folder: INBOX, uid: 1, uidvalidity: 1, index: 0, offset: 20000}
    expect:
      filename: report.pdf
      truncated: false
      markdown:
        contains: ["## Page 10 of 10", "End of part 10."]
        lacks: ["## Page 1 of 10"]
