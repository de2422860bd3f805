about: A folder that the first page left out stays out of the later pages, which would otherwise repeat mail.
accounts: [{folders: [Archive, INBOX]}]
profiles: [bare]
steps:
  - fault: {on: EXAMINE, folder: Archive, do: "no"}
  - call: search_messages
    with: {limit: 10, sort_by: uid}
    expect: {total: 19, partial: true, messages: {length: 10, contains: [{uid: 19}, {uid: 10}]}}
  - advance: 1m
  - call: search_messages
    with: {limit: 10, sort_by: uid, offset: 10}
    expect: {partial: true, errors: [{folder: Archive}], messages: {length: 9, contains: [{uid: 9}, {uid: 1}]}}
  - call: search_messages
    with: {limit: 10, sort_by: uid}
    expect: {total: 27, partial: false}
