about: Plain SEARCH replies do not name their command. Where they come mixed up, each search gets its own EXAMINE.
fixture: encoded
profiles: [bare]
quirks: [runs-together]
steps:
  - call: search_messages
    with: {subject: Rechnung}
    expect: {partial: false, messages: [{uid: 3}]}
