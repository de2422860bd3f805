about: A contact card reads as its decoded fields, without its photo.
fixture: paperwork
profiles: [dovecot]
steps:
  - call: read_attachment
    with: {folder: INBOX, uid: 4, uidvalidity: 1, index: 0}
    expect:
      markdown: |-
        ## Jörg Müller

        - Name: Dr. Jörg Müller
        - Organisation: Mill Lane Nursery, Sales
        - Phone (work): +44 113 555 0100
        - Address (work): Mühlenstraße 1, Hinterhaus, Leeds, LS1 4AB
        - Email: joerg@example.test
  - call: read_attachment
    with: {folder: INBOX, uid: 4, uidvalidity: 1, index: 1}
    expect:
      markdown: |-
        ## Ines Okafor

        - Phone (cell): +44-7700-900123
        - Email (Allotment): ines@example.test
        - Note: Keys, ladder; and hose

        ## Tomas Lind
