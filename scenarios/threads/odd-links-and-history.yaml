about: Thread-Index and encoded References link mail, copies count once, and only history that a member holds goes.
fixture: odd-threads
steps:
  - call: get_thread
    with: {folder: INBOX, uid: 10, uidvalidity: 1}
    expect: {total: 2, messages: [{subject: Van hire}, {subject: "RE: Van hire"}]}
  - call: get_thread
    with: {folder: INBOX, uid: 7, uidvalidity: 1}
    expect: {total: 2, messages: [{subject: Quote for the fence}, {uid: 6}]}
  - call: get_thread
    with: {folder: INBOX, uid: 13, uidvalidity: 1}
    expect: {total: 2}
  - call: get_thread
    with: {folder: INBOX, uid: 1, uidvalidity: 1, bodies: true}
    expect: {messages: {contains: [{uid: 2, markdown: {contains: [Green please, Twelve], lacks: [Hello Tom]}}]}}
  - call: get_messages
    with: {strip_quotes: true, messages: [{folder: INBOX, uid: 3, uidvalidity: 1}, {folder: INBOX, uid: 8, uidvalidity: 1}]}
    expect: {messages: [{markdown: "Ja, gärna!"}, {markdown: "Torsdag passer fint.\n\nMvh Mette"}]}
  - call: get_message
    with: {folder: INBOX, uid: 5, uidvalidity: 1}
    expect: {message: {markdown: {contains: [Room Juniper]}, event: {location: Room Juniper}}}
  - call: search_messages
    with: {recipient: petra@example.test}
    expect: {messages: [{bcc: {contains: [petra@example.test]}}]}
  - server:
      folder: INBOX
      received: 2026-03-04T09:00:00Z
      deliver: |
        From: Kim Aho <kim@example.test>
        Subject: Re: Order
        Date: Wed, 4 Mar 2026 10:00:00 +0100
        Message-ID: <sibling@example.test>
        In-Reply-To: <p@example.test>

        Kim Aho

        From: Ines Moran <ines@example.test>
        Sent: Monday, March 2, 2026 9:12 AM
        To: me@example.test
        Subject: Order

        Hello Tom,

        Which colour do you want? Green please
        How many chairs? Twelve
  # Another person's equal answer is no history, since this mail does not answer it.
  - call: get_thread
    with: {folder: INBOX, uid: 1, uidvalidity: 1, bodies: true}
    expect: {messages: {contains: [{uid: 14, markdown: {contains: [Green please, Twelve]}}]}}
