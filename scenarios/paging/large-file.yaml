about: A large file is downloaded once for all its pages, and no error sends the caller to a tool that fails too.
fixture: shuffled
profiles: [dovecot]
steps:
  - call: get_attachment
    with: {folder: INBOX, uid: 2, uidvalidity: 1, index: 0}
    error: {contains: [too_large, read_attachment]}
  - call: read_attachment
    with: {folder: INBOX, uid: 2, uidvalidity: 1, index: 0}
    expect: {truncated: true, next_offset: 20000, note: {lacks: [get_attachment]}}
  - call: next
    expect: {next_offset: 40000}
    wire: {max_round_trips: 1, max_bytes: 1000}
  - server: {folder: INBOX, expunge: 2}
  - call: next
    error: message_not_found
