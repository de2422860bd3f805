about: Labelled lines with a date, as in a booking, look like Outlook's header block, but are the sender's own words.
profiles: [dovecot]
steps:
  - server:
      folder: INBOX
      deliver: |
        From: ana@example.test
        Subject: Lunch
        Message-ID: <lunch1@example.test>

        Shall we have lunch some time next week?

        Guest: Robin
        When: 12 March 2026 10:00
        Where: Oak Room
  - server:
      folder: INBOX
      deliver: |
        From: tom@example.test
        Subject: Re: Lunch
        Message-ID: <lunch2@example.test>
        In-Reply-To: <lunch1@example.test>

        Yes, booked.

        Date: 12/03/2026 12:30
        Place: The Crown
        Table: 4

        On 2 Mar 2026, at 03:00, Ana <ana@example.test> wrote:
        > Shall we have lunch some time next week?
  - call: get_thread
    with: {folder: INBOX, uid: 20, uidvalidity: 1001, bodies: true}
    expect:
      messages:
        - markdown: {contains: [Oak Room]}
        - markdown: {contains: [The Crown], lacks: [wrote, Shall we]}

  - server:
      folder: INBOX
      deliver: |
        From: ana@example.test
        Subject: Re: Signage review
        In-Reply-To: <signage@example.test>

        Hi Robin, I have moved it.

        Topic: Signage review
        When: 12 March 2026 10:00
        Host: ana@example.test

        Please bring the deposit.
  - call: get_message
    with: {folder: INBOX, uid: 22, uidvalidity: 1001, strip_quotes: true}
    expect: {message: {markdown: {contains: ["10:00", deposit]}}}
