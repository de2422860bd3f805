about: DOCX and ODT keep headings, lists and tables, without hidden or deleted text.
fixture: documents
profiles: [dovecot]
steps:
  - call: read_attachment
    with: {folder: INBOX, uid: 3, uidvalidity: 1, index: 0}
    expect:
      filename: agreement.docx
      truncated: false
      markdown:
        contains:
          - "# Garden agreement"
          - "due in thirty days."
          - "1. Prune the pear tree\n   a) North side"
          - "| Pruning | 3 | €120.00 |"
          - "[the terms](https://garden.example.test/terms)"
        lacks: ["stranger", "ninety"]
  - call: read_attachment
    with: {folder: INBOX, uid: 3, uidvalidity: 1, index: 1}
    expect:
      filename: agreement.odt
      truncated: false
      markdown:
        contains:
          - "# Garden agreement"
          - "due in thirty days."
          - "1. Prune the pear tree\n   a) North side"
          - "| Pruning | 3 | €120.00 |"
          - "[the terms](https://garden.example.test/terms)"
        lacks: ["stranger", "ninety"]
