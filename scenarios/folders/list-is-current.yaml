about: An answer for the whole account rests on a current folder list, which costs no round trip while nothing changes.
profiles: [bare, dovecot]
steps:
  - call: list_folders
    expect: {length: 8}
  - call: count_messages
    expect: {total: 48}
    wire: {max_round_trips: 2}
  - server: {folder: Taxes, create: true, deliver: "Subject: Return filed\n\nDone.", received: 2026-04-01T09:00:00Z}
  - call: search_messages
    with: {subject: Return filed}
    expect: {partial: false, messages: [{folder: Taxes}]}
  - server: {folder: Taxes, rename: Tax office}
  - call: search_messages
    with: {subject: Return filed}
    expect: {partial: false, folders_queried: {lacks: [Taxes]}, messages: [{folder: Tax office}]}
  - server:
      folder: Roof
      create: true
      received: 2026-04-01T09:00:00Z
      deliver: "Message-ID: <reply@example.test>\nIn-Reply-To: <start@example.test>\n\nYes."
  - server: {folder: INBOX, deliver: "Message-ID: <start@example.test>\n\nWell?", received: 2026-04-01T08:00:00Z}
  - call: get_thread
    with: {folder: INBOX, uid: 20, uidvalidity: 1001, all_folders: true}
    expect: {partial: false, messages: [{folder: INBOX}, {folder: Roof}]}
