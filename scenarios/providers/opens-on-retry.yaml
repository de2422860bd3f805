about: A folder that is refused with SERVERBUG is opened once more.
profiles: [yahoo]
steps:
  - fault: {"on": EXAMINE, folder: INBOX, do: "no", text: "[SERVERBUG] Server error - Please try again later"}
  - call: search_messages
    with: {folder: INBOX}
    expect: {total: 19, partial: false}
    wire: {connections: 1}
  - fault: {"on": EXAMINE, folder: INBOX, do: "no", text: "[SERVERBUG] Server error", times: -1}
  - call: search_messages
    with: {folder: INBOX}
    error: server_error
    wire: {max_openings: 2}
