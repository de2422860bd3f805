about: Mail that the user passed on, a tagged address, a slow clock and a foreign no-reply address leave awaiting right.
fixture: plain-headers
profiles: [bare, dovecot]
accounts: [{name: primary, addresses: [robin@example.test]}]
steps:
  - server: {folder: Sent, create: true}
  - server: {folder: Sent, deliver: "From: Ines Okafor <ines@example.test>\nX-MS-Exchange-MeetingForward-Message: Forward\nTo: kim@example.test\nSubject: Meeting\n\nPassed on.", received: 2026-03-03T09:00:00Z}
  - server: {folder: INBOX, deliver: "From: kim@example.test\nTo: robin+garden@example.test\nSubject: Tagged\n\nWhen?", received: 2026-03-04T09:00:00Z}
  - server: {folder: INBOX, deliver: "From: ne-pas-repondre@example.test\nTo: robin@example.test\nSubject: Alerte\n\nBonjour.", received: 2026-03-05T09:00:00Z}
  - server: {folder: INBOX, deliver: "From: kim@example.test\nTo: robin@example.test\nSubject: Quick\nMessage-ID: <q@example.test>\n\nNow?", received: 2026-03-06T09:00:40Z}
  - server: {folder: Sent, deliver: "From: robin@example.test\nTo: kim@example.test\nSubject: Re: Quick\nIn-Reply-To: <q@example.test>\n\nYes.", received: 2026-03-06T09:00:00Z}
  - call: list_conversations
    with: {awaiting: me}
    expect: {partial: false, conversations: [{subject: Tagged}, {subject: Saturday outing, people: [Ines Okafor]}]}
  - call: list_conversations
    with: {awaiting: them}
    expect: {conversations: [{subject: Quick}]}
