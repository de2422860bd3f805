about: A probe that found no encoded header is repeated for new mail, and one that is too slow gives way to a sample.
fixture: moved-mail
profiles: [proton]
accounts: [{name: later}, {name: slow, fixture: encoded}]
steps:
  - call: search_messages
    with: {account: later, query: Rechnung}
    expect: {total: 0}
  - server: {folder: INBOX, deliver: "Subject: =?utf-8?B?UmVjaG51bmc=?=\n\nAnbei.", received: 2026-04-01T09:00:00Z}
  - call: search_messages
    with: {account: later, query: Rechnung}
    expect: {total: 1, partial: false}
  - fault: {on: '"=\?"', do: stall}
    account: slow
  - call: search_messages
    with: {account: slow, query: Rechnung}
    expect: {total: 1, partial: false}
