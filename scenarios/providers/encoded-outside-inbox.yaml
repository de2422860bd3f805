about: An encoded subject is found outside INBOX on a server that searches undecoded bytes.
fixture: encoded-in-archive
profiles: [proton]
steps:
  - call: search_messages
    with: {subject: Rechnung}
    expect: {total: 1, partial: false}
  - call: search_messages
    with: {query: balance}
    expect: {total: 1, partial: false}
