about: A verdict is given only if the provider writes such fields, and without what a sender has put below or inside them.
fixture: checked-senders
profiles: [dovecot]
steps:
  - call: get_message
    with: {folder: Junk, uid: 1, uidvalidity: 1}
    expect: {message: {authentication: {by: in.example.test, dkim: pass, dmarc: fail, spf: null}, warnings: [dmarc_failed]}}
  - call: get_message
    with: {folder: Junk, uid: 1, uidvalidity: 1, brief: true}
    expect: {message: {warnings: [dmarc_failed]}}
    wire: {never: [SEARCH]}
  - call: get_message
    with: {folder: Junk, uid: 2, uidvalidity: 1}
    expect: {message: {authentication: null, warnings: [name_is_another_address, mixed_script_domain]}}
  - call: get_message
    with: {folder: Junk, uid: 3, uidvalidity: 1}
    expect: {message: {authentication: {by: mx.example.test, spf: pass, dkim: none, dmarc: fail}}}
  - call: get_message
    with: {folder: INBOX, uid: 1, uidvalidity: 1}
    expect: {message: {authentication: {dmarc: pass}, warnings: {absent: true}}}
