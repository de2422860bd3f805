about: A search inside attachments goes on where a narrow line stopped it.
fixture: documents
profiles: [bare]
steps:
  - speed: {bandwidth: 2000}
  - call: search_messages
    with: {query: 'content:"End of part 1"'}
    expect: {total: 0, partial: true}
  - call: finish
    expect: {total: 1, messages: [{uid: 1}], errors: {lacks: [{error: {contains: [timeout]}}]}}
