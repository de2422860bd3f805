about: XLSX and ODS give a table per sheet, with ISO dates and without hidden rows, columns or sheets.
fixture: documents
profiles: [dovecot]
steps:
  - call: read_attachment
    with: {folder: INBOX, uid: 4, uidvalidity: 1, index: 0}
    expect:
      filename: budget.xlsx
      truncated: false
      markdown:
        contains: ["## Budget", "| Seeds | 2026-03-04 | 1,234.50 USD | 25% |", "1,314.50 USD", "## People"]
        lacks: ["secret", "Private"]
  - call: read_attachment
    with: {folder: INBOX, uid: 4, uidvalidity: 1, index: 1}
    expect:
      filename: budget.ods
      truncated: false
      markdown:
        contains: ["## Budget", "| Seeds | 2026-03-04 | 1,234.50 USD | 25% |", "1,314.50 USD", "## People"]
        lacks: ["secret", "Private"]
