about: People and subjects are found as they are typed, or as a result showed them.
fixture: hard-to-find
steps:
  - call: search_messages
    with: {sender: Helene, subject: reunion}
    expect: {partial: false, messages: [{uid: 1}], note: {absent: true}}
  - call: search_messages
    with: {query: "from:Cote OR subject:Unterlagen"}
    expect: {messages: [{uid: 4}, {uid: 1}]}
  - call: search_messages
    with: {sender: "Côté, Hélène OR nobody@example.test"}
    expect: {messages: [{uid: 1, from: Hélène Côté <hc@example.test>}]}
  - call: search_messages
    with: {sender: Hélène Côté <hc@example.test>}
    expect: {messages: [{uid: 1}], note: {absent: true}}
  - call: search_messages
    with: {sender: Inès Morán, subject: Tom's leaving}
    expect: {partial: false, messages: [{uid: 2}]}
  - call: search_messages
    with: {recipient: petra@example.test, folder: INBOX}
    expect: {messages: [{subject: Street party}]}
  - call: search_messages
    with: {recipient: "undisclosed-recipients:;"}
    expect: {messages: [{subject: Street party}]}
  - call: search_messages
    with: {query: "filename:Kündigung"}
    expect: {messages: [{uid: 4}]}
  - call: search_messages
    with: {has_attachment: true}
    expect: {messages: [{uid: 8}, {uid: 6}, {uid: 4}]}
  - call: search_messages
    with: {query: "rfc822msgid:<m75@example.test> OR rfc822msgid:m87@example.test OR rfc822msgid:m11"}
    expect: {messages: [{uid: 8}, {uid: 6}]}
  - call: search_messages
    with: {folder: sent}
    expect: {total: 3, folders_queried: [Elküldött elemek, Sent, Sent Messages]}
  - call: count_messages
    with: {sender: me}
    expect: {total: 4}
