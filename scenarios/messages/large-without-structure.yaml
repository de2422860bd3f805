about: Without a structure, the beginning of a large message is read, and the result says that its end is missing.
fixture: medium
profiles: [bare]
settings: {max_message_bytes: 2000000}
steps:
  - fault: {on: BODYSTRUCTURE, do: "no", times: -1}
  - call: get_message
    with: {folder: INBOX, uid: 2, uidvalidity: 1}
    expect: {message: {markdown: The scans are attached., body_truncated: true, body_note: {contains: [max_message_bytes]}}}
    wire: {max_bytes: 2100000}
  - call: get_attachment
    with: {folder: INBOX, uid: 2, uidvalidity: 1, index: 1}
    error: too_large
