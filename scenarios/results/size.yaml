about: A result stays within max_result_chars, and spells out the call for the rest.
profiles: [bare, dovecot]
settings: {max_result_chars: 1600}
steps:
  - call: search_messages
    with: {folder: INBOX}
    expect: {total: 19, next_offset: 2, messages: [{uid: 19}, {uid: 18}]}
  - call: next
    expect: {offset: 2, messages: {contains: [{uid: 17}]}}
  - call: get_message
    with: {folder: INBOX, uid: 6, uidvalidity: 1001}
    expect: {message: {body_truncated: true}}
  - call: next
    expect: {message: {markdown: {contains: [Ask the shed], lacks: [What to sow]}}}
  - call: get_thread
    with: {folder: INBOX, uid: 9, uidvalidity: 1001, all_folders: true, bodies: true}
    expect: {truncated: true, next_offset: 1, messages: [{uid: 9}]}
  - call: next
    expect: {messages: [{folder: Sent, uid: 8}]}
  - call: get_messages
    with: {messages: [{folder: INBOX, uid: 6, uidvalidity: 1001}, {folder: INBOX, uid: 19, uidvalidity: 1001}]}
    expect: {messages: [{uid: 6, body_truncated: true, next_call: {tool: get_message}}]}
  - call: next
    expect: {messages: [{uid: 19}]}
