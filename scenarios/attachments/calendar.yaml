about: An invitation and a cancellation show their times by the file's own Outlook zone.
fixture: documents
profiles: [dovecot]
steps:
  - call: read_attachment
    with: {folder: INBOX, uid: 7, uidvalidity: 1, index: 0}
    expect:
      filename: invite.ics
      truncated: false
      markdown:
        contains:
          - "Invitation: Committee meeting"
          - "Start: 2026-04-07T18:30:00+02:00 (W. Europe Standard Time)"
          - "End: 2026-04-07T20:00:00+02:00"
          - "Repeats: FREQ=MONTHLY"
          - "Place: Café, back room"
          - "Organiser: Okafor, Ines <ines@example.test>"
          - "Attendee: Tomas Lind <tomas@example.test>, optional, accepted"
  - call: read_attachment
    with: {folder: INBOX, uid: 7, uidvalidity: 1, index: 1}
    expect:
      filename: cancel.ics
      truncated: false
      markdown:
        contains: ["Cancellation: Committee meeting", "Only the occurrence of: 2026-12-01T18:30:00+01:00"]
