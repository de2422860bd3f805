about: Neither an inline image nor a list's footer hides the rest of the body.
fixture: odd-mail
profiles: [dovecot]
steps:
  - call: get_message
    with: {folder: INBOX, uid: 9, uidvalidity: 1}
    expect:
      message:
        markdown: "Here is the **stile**:\n\nWho can mend it?\n\nWalkers mailing list"
        attachments: [{content_type: image/gif, content_id: stile@example.test}]
