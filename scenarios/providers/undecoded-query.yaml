about: Where the server searches undecoded bytes, a few bodies are read here. With many, even an answer with hits is partial.
fixture: medium
profiles: [proton]
steps:
  - server:
      folder: Archive
      received: 2026-04-01T09:00:00Z
      deliver: "Subject: =?utf-8?B?UmVjaG51bmc=?=\nContent-Transfer-Encoding: base64\n\nVGhlIHNsYXRlcyBhcmUgcGFpZC4="
  - call: search_messages
    with: {query: slates}
    expect: {total: 20, partial: true, errors: [{error: {contains: [encoded]}}]}
  - call: search_messages
    with: {query: slates, since: 2026-03-31}
    expect: {partial: false, messages: [{subject: Rechnung}]}
