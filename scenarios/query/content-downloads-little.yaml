about: "`content:` downloads no picture and no body."
steps:
  - call: search_messages
    with: {query: "content:boiler OR content:TH-2026-0317"}
    expect: {partial: false, messages: [{uid: 13}], note: {contains: ["other formats): 1."]}}
    wire: {never: ['PEEK\[1?\]', 'FETCH 8 .*PEEK\[\d']}
