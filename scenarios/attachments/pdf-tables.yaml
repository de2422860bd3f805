about: A table keeps its columns across a full-width row and a page break. A large picture and drawn ticks are marked.
fixture: paperwork
profiles: [dovecot]
steps:
  - call: read_attachment
    with: {folder: INBOX, uid: 1, uidvalidity: 1, index: 0}
    expect:
      markdown:
        contains:
          - "| Twine | 2 | 2.50 |  | 5.00 |"
          - "| Item | Qty | Price | Discount | Amount |\n| --- | --- | --- | --- | --- |\n| Spade | 1 | 30.00 | 3.00 | 27.00 |"
          - "`page: 2` shows the picture"
        once: ["[picture, not read]"] # the logo on page 1 is too small
        lacks: [tick boxes]
  - call: read_attachment
    with: {folder: INBOX, uid: 1, uidvalidity: 1, index: 1}
    expect: {markdown: {contains: [tick boxes, "`page: 1`"], lacks: [picture]}}
