about: A preview finds the text after long styles, and the attachments' names also without a structure.
fixture: late-text
profiles: [bare]
steps:
  - call: search_messages
    with: {preview: true}
    expect:
      messages:
        - {attachment_names: [minutes.pdf], preview_note: {absent: true}}
        - {preview: The pool reopens on Monday., preview_note: {absent: true}}
  - fault: {on: BODYSTRUCTURE, do: rewrite, find: '"(?i:text)" "(?i:plain)"', with: NIL NIL}
  - call: search_messages
    with: {preview: true, limit: 1}
    expect: {messages: [{preview: {contains: [minutes]}, attachment_names: [minutes.pdf]}]}
  - fault: {on: BODYSTRUCTURE, do: "no", times: -1}
  - call: search_messages
    with: {preview: true, limit: 1}
    expect: {messages: [{preview: {contains: [minutes]}, attachment_names: [minutes.pdf]}]}
