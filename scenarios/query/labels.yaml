about: Where labels repeat mail, a folder term holds for every copy of the folder's mail.
fixture: labels
steps:
  - call: search_messages
    with: {query: "-in:sent"}
    expect: {total: 3, partial: false, messages: {lacks: [{subject: "Re: Choir on Thursday"}]}}
  - call: search_messages
    with: {query: "in:inbox label:Hobbies"}
    expect: {total: 2, messages: [{folder: INBOX}, {folder: INBOX}]}
  - call: search_messages
    with: {query: "in:inbox OR label:Hobbies"}
    expect: {total: 2}
  - call: search_messages
    with: {query: "in:sent OR subject:seed"}
    expect: {messages: [{subject: Seed swap}, {subject: "Re: Choir on Thursday"}]}
  - call: search_messages
    with: {folder: inbox, query: "-label:Hobbies"}
    expect: {total: 0, partial: false}
