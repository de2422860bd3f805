about: What was filled into a PDF form is read, but not a hidden field.
fixture: documents
profiles: [dovecot]
steps:
  - call: read_attachment
    with: {folder: INBOX, uid: 2, uidvalidity: 1, index: 0}
    expect:
      filename: form.pdf
      truncated: false
      markdown:
        contains:
          - "“Full name”: Tomas Lind"
          - "“water”: checked"
          - "“shed”: not checked"
          - "“size”: Half plot"
          - "“pay”: card"
          - "Note: Signed on 4 March"
        lacks: ["secret"]
