about: A preview is the decoded start of the new text, with the attachments' names.
steps:
  - call: search_messages
    with: {folder: INBOX, preview: true}
    expect:
      partial: false
      messages:
        contains:
          - {uid: 1, preview: {contains: [おめでとう]}, attachment_names: []}
          - {uid: 13, attachment_names: [invoice-TH-2026-0317.pdf]}
          - {uid: 9, preview: {max_length: 202, lacks: ["From:"]}}
        lacks: [{preview: ""}, {preview: {contains: ["{"]}}, {preview: {contains: ["=20"]}}, {preview: {contains: ["\u200c"]}}]
    wire: {max_bytes: 70000}
