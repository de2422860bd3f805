about: On Gmail, its index finds the mail with attachments among 50,000, and chooses the files for content.
fixture: large
profiles: [gmail]
steps:
  - call: search_messages
    with: {query: "has:attachment"}
    expect: {total: 2002, total_exact: true, partial: false, note: {contains: [Gmail's index]}}
    wire: {max_bytes: 200000}
  - server:
      folder: INBOX
      deliver: |
        Subject: Logo
        Content-Type: multipart/related; boundary=b

        --b
        Content-Type: text/html

        <img src="cid:l">
        --b
        Content-Type: image/png; name=logo.png
        Content-ID: <l>

        x
        --b--
  - server: {folder: INBOX, deliver: "Subject: Bill\nContent-Type: application/json; name=bill.csv\n\ngutters,318.40"}
  - call: count_messages
    with: {has_attachment: true}
    expect: {total: 2003}
    wire: {max_bytes: 200000}
  - call: search_messages
    with: {query: "filename:bill.csv"}
    expect: {total: 1, messages: [{subject: Bill}]}
    wire: {max_bytes: 60000}
  - call: search_messages
    with: {query: "content:gutters"}
    expect: {total: 1, partial: false, note: {contains: [whole words]}, messages: [{subject: Bill}]}
    wire: {max_bytes: 100000}
