about: A download that runs out of time advises nothing that cannot help.
fixture: shuffled
profiles: [bare]
steps:
  - speed: {bandwidth: 125000}
  - call: read_attachment
    with: {folder: INBOX, uid: 1, uidvalidity: 1, index: 0}
    error: {contains: [timeout, call_timeout_seconds], lacks: [range of dates, get_attachment]}
