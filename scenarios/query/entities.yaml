about: A whole word is found where HTML writes it with entities.
fixture: hard-to-find
profiles: [bare, dovecot, exchange, yahoo]
steps:
  - server: {folder: INBOX, deliver: "Subject: marked\nContent-Type: text/html\n\nAt Zed&rsquo;s caf&eacute;."}
  - call: search_messages
    with: {query: "+café +Zed's"}
    expect: {messages: [{subject: marked}]}
