about: If the server finds nothing under UIDONLY, its window is the better choice, and is tried again later.
fixture: past-the-window
profiles: [yahoo]
steps:
  - fault: {"on": SEARCH, skip: 1, do: rewrite, find: '\* SEARCH[ \d]*', with: "* SEARCH"}
  - call: count_messages
    with: {folder: INBOX}
    expect: {total: 10000, partial: true}
    wire: {connections: 3}
  - advance: 31m
  - fault: {"on": ENABLE, do: bye}
  - call: count_messages
    with: {folder: INBOX}
    expect: {total: 10000, partial: true}
  - advance: 31m
  - call: count_messages
    with: {folder: INBOX}
    expect: {total: 12000, partial: false}
