about: The files in a winmail.dat, a forwarded mail and a .gz can be read and found.
fixture: odd-bodies
steps:
  - call: read_attachment
    with: {folder: INBOX, uid: 13, uidvalidity: 1, index: 0}
    expect: {entries: [{index: 0, filename: prices.csv, size_bytes: 24}]}
  - call: read_attachment
    with: {folder: INBOX, uid: 13, uidvalidity: 1, index: 0, inner: [0]}
    expect: {filename: prices.csv, markdown: {contains: ["hinge,4.20"]}}
  - call: read_attachment
    with: {folder: INBOX, uid: 5, uidvalidity: 1, index: 0, inner: [0]}
    expect: {filename: invoice-204.csv, markdown: {contains: ["318.40"]}}
  - call: read_attachment
    with: {folder: INBOX, uid: 2, uidvalidity: 1, index: 0}
    expect: {markdown: {contains: ["192.0.2.44"]}}
  - call: search_messages
    with: {query: "content:hinge OR content:318.40 OR content:192.0.2.44", sort_by: uid}
    expect: {total: 3, partial: false}
