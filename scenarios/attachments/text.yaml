about: Text is decoded, and attached HTML loses what a person would not see.
fixture: documents
profiles: [dovecot]
steps:
  - call: read_attachment
    with: {folder: INBOX, uid: 6, uidvalidity: 1, index: 0}
    expect:
      filename: plots.csv
      truncated: false
      markdown:
        contains: ["Jürgen;€40"]
  - call: read_attachment
    with: {folder: INBOX, uid: 6, uidvalidity: 1, index: 1}
    expect:
      filename: plots.json
      truncated: false
      markdown:
        contains: ["\"plot\": \"A1\""]
  - call: read_attachment
    with: {folder: INBOX, uid: 6, uidvalidity: 1, index: 2}
    expect:
      filename: notice.html
      truncated: false
      markdown:
        contains: ["# Notice", "Water is off."]
        lacks: ["Forward", "track.example.test"]
