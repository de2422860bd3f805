about: A .msg reads as a mail with its files, and a mail that is only winmail.dat has that text as its body.
fixture: old-and-nested-files
profiles: [dovecot]
steps:
  - call: read_attachment
    with: {folder: INBOX, uid: 2, uidvalidity: 1, index: 1}
    expect:
      entries: [{filename: posts.csv}, {filename: Older offer.eml}]
      markdown:
        contains: ["Zaun für Parzelle 9", tomas@example.test, "Cc: Ines Okafor", 02 Mar 2026 09:00, 310 euros]
  - call: read_attachment
    with: {folder: INBOX, uid: 2, uidvalidity: 1, index: 1, inner: [0]}
    expect: {markdown: "larch,12"}
  - call: read_attachment
    with: {folder: INBOX, uid: 2, uidvalidity: 1, index: 1, inner: [1]}
    expect: {markdown: {contains: [95 euros]}}
  - call: get_message
    with: {folder: INBOX, uid: 4, uidvalidity: 1}
    expect: {message: {markdown: {contains: [The café opens at nine., menu.txt]}}}
  - call: read_attachment
    with: {folder: INBOX, uid: 4, uidvalidity: 1, index: 0, inner: [0]}
    expect: {markdown: Scones}
