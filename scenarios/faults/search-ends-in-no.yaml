about: Matches that are followed by NO are kept, and marked as incomplete.
profiles: [bare, dovecot]
steps:
  - fault: {on: 'SEARCH.*(spare|zeppelin)', do: rewrite, find: 'OK UID SEARCH[^\r]*', with: "NO [SERVERBUG] Internal error occurred."}
  - call: search_messages
    with: {folder: INBOX, subject: spare key}
    expect: {partial: true, errors: [{folder: INBOX}], messages: [{uid: 19}]}
  - fault: {on: 'SEARCH.*(spare|zeppelin)', do: rewrite, find: 'OK UID SEARCH[^\r]*', with: "NO [SERVERBUG] Internal error occurred."}
  - call: search_messages
    with: {folder: INBOX, subject: zeppelin}
    error: {contains: [refused]}
