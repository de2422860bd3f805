about: Word 97, RTF and Excel 97 files read without their hidden and deleted text. TIFF and BMP come as images.
fixture: old-and-nested-files
profiles: [dovecot]
steps:
  - call: read_attachment
    with: {folder: INBOX, uid: 1, uidvalidity: 1, index: 0}
    expect: {markdown: {contains: [Payment is due in thirty days., "| Pruning | 3 | €120.00 |", Grüße], lacks: [ninety, stranger]}}
  - call: read_attachment
    with: {folder: INBOX, uid: 1, uidvalidity: 1, index: 1}
    expect: {markdown: {contains: [Payment is due in thirty days., "| Pruning | 3 | €120.00 |", Grüße], lacks: [ninety, stranger]}}
  - call: read_attachment
    with: {folder: INBOX, uid: 1, uidvalidity: 1, index: 2}
    expect: {markdown: {contains: ["| Seeds | 2026-03-04 | 1,234.50 USD | 25% |", A hidden sheet is left out.]}}
  - call: read_attachment
    with: {folder: INBOX, uid: 1, uidvalidity: 1, index: 3, page: 2}
    expect: {pages: 2, image_page: 2}
    image: image/png
  - call: read_attachment
    with: {folder: INBOX, uid: 1, uidvalidity: 1, index: 3, page: 3}
    error: invalid_argument
  - call: read_attachment
    with: {folder: INBOX, uid: 1, uidvalidity: 1, index: 4}
    expect: {filename: sign.bmp}
    image: image/png
