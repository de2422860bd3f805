about: A word in a base64 body is found on a server that does not decode, although no header gives that server away.
fixture: plain-headers
steps:
  - call: search_messages
    with: {query: giraffe}
    expect: {partial: false, messages: [{uid: 1}]}
  - call: search_messages
    with: {query: zebra}
    expect: {partial: false, total: 0}
