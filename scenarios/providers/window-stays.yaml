about: If the server will not lift its window, answers say that older mail is missing.
fixture: past-the-window
profiles: [yahoo]
steps:
  - fault: {"on": ENABLE, do: "no", times: -1}
  - call: search_messages
    with: {limit: 1}
    expect: {total: 10000, partial: true, errors: [{folder: INBOX, error: {contains: [older mail is missing]}}]}
  - call: get_message
    with: {folder: INBOX, uid: 30, uidvalidity: 1}
    error: {contains: [server_error, older mail is missing]}
  - call: get_message
    with: {folder: INBOX, uid: 12000, uidvalidity: 1}
    expect: {message: {uid: 12000}}
  - call: list_folders
    with: {counts: true}
    error: {contains: [older mail is missing]}
