about: A phrase is found across a line break or markup.
fixture: hard-to-find
steps:
  - server: {folder: INBOX, deliver: "Subject: wrapped\n\nTake the spare\nkey along."}
  - server: {folder: INBOX, deliver: "Subject: marked\nContent-Type: text/html\n\nThe spare <b>key</b>."}
  - server: {folder: INBOX, deliver: "Subject: apart\n\nThe key to the spare room."}
  - call: search_messages
    with: {query: '"spare key"', sort_by: uid}
    expect: {partial: false, messages: [{subject: marked}, {subject: wrapped}]}
  - call: search_messages
    with: {query: "from:Cote -from:Cote"}
    expect: {total: 0}
  - call: search_messages
    with: {sender: tom OR}
    error: invalid_argument
