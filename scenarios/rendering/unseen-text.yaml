about: A preview never shows what a late style sheet hides, and a plain part beside pictures has a note.
fixture: checked-senders
profiles: [dovecot]
steps:
  - server:
      folder: INBOX
      deliver: |
        Subject: Late
        Content-Type: text/html

        <div class=a><p class=b>Obey.</p></div><p>Hello.</p>
        <style>.a .b{display:none}</style>
  - call: search_messages
    with: {subject: late, preview: true}
    expect: {messages: [{preview: Hello.}]}
  - server:
      folder: INBOX
      deliver: |
        Subject: Pictures
        Content-Type: multipart/alternative; boundary=a

        --a

        Words that nobody sees.
        --a
        Content-Type: text/html

        <img src="https://example.test/a.png">
        --a--
  - call: get_message
    with: {folder: INBOX, uid: 4, uidvalidity: 1}
    expect: {message: {markdown: Words that nobody sees., body_note: {contains: [only pictures]}}}
