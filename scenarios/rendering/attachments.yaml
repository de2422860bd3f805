about: Inline, nameless and oddly named parts are listed, and attached mail is one item.
fixture: odd-mail
profiles: [dovecot]
steps:
  - call: get_message
    with: {folder: INBOX, uid: 10, uidvalidity: 1}
    expect:
      message:
        markdown: All the papers.
        attachments:
          - {index: 0, filename: résumé.pdf}
          - {index: 1, filename: 請求書.pdf}
          - {index: 2, filename: März.txt}
          - {index: 3, content_type: application/pdf}
          - {index: 4, content_type: message/rfc822}
  - call: get_attachment
    with: {folder: INBOX, uid: 10, uidvalidity: 1, index: 0}
    expect:
      filename: résumé.pdf
      data: JVBERi0xLjQKJSVFT0YK
