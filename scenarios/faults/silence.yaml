about: Silence is a timeout, and one silent folder does not cost the others.
profiles: [bare, dovecot]
settings: {request_timeout_seconds: 5}
steps:
  - fault: {on: GREETING, do: stall}
  - call: list_folders
    error: timeout
    wire: {max_seconds: 5.2}
  - fault: {on: EXAMINE, folder: Archive, do: stall, times: -1}
  - call: search_messages
    with: {sender: maya}
    expect: {total: 5, partial: true, errors: [{folder: Archive, error: {contains: ["timeout:"]}}]}
