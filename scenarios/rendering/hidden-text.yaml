about: Hidden text, image addresses and scripts are left out, while text that may show stays.
fixture: odd-mail
profiles: [dovecot]
steps:
  - call: get_message
    with: {folder: INBOX, uid: 15, uidvalidity: 1}
    expect:
      message:
        markdown: "Bulbs are half price.\n\nOpen on Sunday.\n\nFree delivery.\n\nRed tulips Buy"
        hidden_chars_removed: 30
