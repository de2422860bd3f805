about: The later rounds of a recent thread search only recent mail, but a thread that began years ago is still whole.
profiles: [bare, dovecot]
steps:
  - server:
      folder: Archive
      received: 2027-01-10T09:00:00Z
      deliver: "Message-ID: <old@example.test>\nSubject: Years ago\nDate: 10 Jan 2027 09:00 +0000\n\nThe start."
  - server:
      folder: Sent
      received: 2030-03-01T09:00:00Z
      deliver: "Message-ID: <revived@example.test>\nIn-Reply-To: <old@example.test>\nSubject: Revived\nDate: 1 Mar 2030 09:00 +0000\n\nAgain."
  - server:
      folder: INBOX
      received: 2030-03-02T09:00:00Z
      deliver: "Message-ID: <latest@example.test>\nIn-Reply-To: <revived@example.test>\nSubject: Latest\nDate: 2 Mar 2030 09:00 +0000\n\nYes."
  - call: get_thread
    with: {folder: INBOX, uid: 20, uidvalidity: 1001}
    expect: {partial: false, messages: [{subject: Years ago}, {subject: Revived}, {subject: Latest}]}

  - server:
      folder: INBOX
      received: 2030-03-03T09:00:00Z
      deliver: "Message-ID: <new@example.test>\nSubject: New\nDate: 3 Mar 2030 09:00 +0000\n\nA question."
  - server:
      folder: Sent
      received: 2030-03-04T09:00:00Z
      deliver: "Message-ID: <answer@example.test>\nIn-Reply-To: <new@example.test>\nSubject: Answer\nDate: 4 Mar 2030 09:00 +0000\n\nThis."
  - server:
      folder: INBOX
      received: 2030-03-05T09:00:00Z
      deliver: "Message-ID: <thanks@example.test>\nIn-Reply-To: <answer@example.test>\nSubject: Thanks\nDate: 5 Mar 2030 09:00 +0000\n\nThanks."
  - call: get_thread
    with: {folder: INBOX, uid: 21, uidvalidity: 1001}
    expect: {partial: false, messages: [{subject: New}, {subject: Answer}, {subject: Thanks}]}
    wire: {sent: ['UID 20:22 .*HEADER References .*answer@']}
