about: An attached mail shows its headers, body and attachment names, and a ZIP file its entries.
fixture: documents
profiles: [dovecot]
steps:
  - call: read_attachment
    with: {folder: INBOX, uid: 8, uidvalidity: 1, index: 0}
    expect:
      filename: keys.eml
      truncated: false
      markdown:
        contains: ["From: Tomas Lind", "Subject: Schlüssel", "keys.csv", "under the blue pot"]
  - call: read_attachment
    with: {folder: INBOX, uid: 8, uidvalidity: 1, index: 1}
    expect:
      filename: photos.zip
      truncated: false
      entries: [{index: 0, filename: photos/gate.txt, size_bytes: 6}, {index: 1, filename: café, size_bytes: 0}]
      markdown:
        contains: ["- 0: photos/gate.txt (6 bytes)"]
