about: A provider's verdicts are merged from its several fields, and a sender's field below them is not.
profiles: [dovecot]
steps:
  - server:
      folder: INBOX
      deliver: |
        Authentication-Results: in.example.test; dkim=pass header.d=relay.example.test
        Authentication-Results: in.example.test; dmarc=fail header.from=bank.example.test
        Received: from relay.example.test by in.example.test
        Authentication-Results: in.example.test; spf=pass
        Subject: Your account

        Pay.
  - call: get_message
    with: {folder: INBOX, uid: 20, uidvalidity: 1001}
    expect: {message: {authentication: {by: in.example.test, dkim: pass, dmarc: fail, spf: null}}}
