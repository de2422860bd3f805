about: With few candidates, Gmail's idea of an attachment or of a word is not taken on trust.
fixture: labels
profiles: [gmail]
steps:
  - server:
      folder: Hobbies
      deliver: |
        Subject: Odd logo
        Content-Type: multipart/related; boundary=b

        --b
        Content-Type: text/html

        <img src="cid:l">
        --b
        Content-Type: image/png; name=logo
        Content-ID: <l>

        x
        --b--
  - server: {folder: Hobbies, deliver: "Subject: Odd guide\nContent-Type: application/json; name=pdfguide.txt\n\ngutters"}
  - call: search_messages
    with: {folder: Hobbies, query: "subject:Odd -has:attachment"}
    expect: {total: 1, messages: [{subject: Odd logo}]}
  - call: search_messages
    with: {folder: Hobbies, query: "subject:Odd has:attachment filename:pdf content:gutter"}
    expect: {total: 1, messages: [{subject: Odd guide}]}
    wire: {sent: [X-GM-RAW]}
