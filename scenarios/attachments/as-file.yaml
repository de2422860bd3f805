about: An inner file comes as bytes, or as an embedded resource whose name holds no folder of the sender's.
fixture: old-and-nested-files
profiles: [dovecot]
steps:
  - call: get_attachment
    with: {folder: INBOX, uid: 2, uidvalidity: 1, index: 0, inner: [0]}
    expect: {size_bytes: 15, data: UGF5IGJ5IEZyaWRheS4K}
  - call: get_attachment
    with: {folder: INBOX, uid: 2, uidvalidity: 1, index: 0, inner: [0], as_file: true}
    expect: {size_bytes: 15, data: {absent: true}}
    file: {uri: "mcp-mail://attachment/read%20me.txt", type: text/plain, text: "Pay by Friday.\n"}
