about: A word is found where HTML writes it with entities.
fixture: hard-to-find
profiles: [bare, dovecot, exchange, yahoo]
steps:
  - server: {folder: INBOX, deliver: "Subject: marked\nContent-Type: text/html\n\nAt Zed&rsquo;s caf&eacute;."}
  - call: search_messages
    with: {query: "+café +Zed's"}
    expect: {messages: [{subject: marked}]}
  - server: {folder: INBOX, deliver: "Subject: numbered\nContent-Type: text/html\n\nB&amp;B at Zed&#39;s caf&#233;."}
  - call: search_messages
    with: {query: "café Zed's", sort_by: uid}
    expect: {partial: false, messages: [{subject: numbered}, {subject: marked}]}
  - call: search_messages
    with: {query: "Zed’s -B&B"}
    expect: {partial: false, messages: [{subject: marked}]}
