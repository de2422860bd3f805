about: has_attachment agrees with what get_message lists.
steps:
  - call: search_messages
    with: {folder: INBOX, has_attachment: true}
    expect: {partial: false, messages: [{uid: 14}, {uid: 13}, {uid: 10}, {uid: 8}, {uid: 4}]}
  - call: search_messages
    with: {folder: INBOX, has_attachment: false}
    expect: {total: 14}
