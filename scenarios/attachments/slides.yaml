about: Slides come in order, with their tables and notes, and a hidden slide is left out.
fixture: documents
profiles: [dovecot]
steps:
  - call: read_attachment
    with: {folder: INBOX, uid: 5, uidvalidity: 1, index: 0}
    expect:
      filename: slides.pptx
      truncated: false
      markdown:
        contains: ["## Slide 1", "- Gates open at ten", "Thank the volunteers.", "| Honey | Tomas |"]
        lacks: ["secret"]
  - call: read_attachment
    with: {folder: INBOX, uid: 5, uidvalidity: 1, index: 1}
    expect:
      filename: slides.odp
      truncated: false
      markdown:
        contains: ["## Slide 1", "- Gates open at ten", "Thank the volunteers.", "| Honey | Tomas |"]
        lacks: ["secret"]
