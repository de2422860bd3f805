version: "2"

linters:
  default: standard
  enable: [bodyclose, depguard, errorlint, lll, misspell, nilerr, nolintlint, revive, unconvert, unparam, usetesting]
  settings:
    lll:
      line-length: 120
      tab-width: 2
    depguard:
      rules:
        only-imapread-speaks-imap:
          files: ["$all", "!$test", "!**/internal/imapread/*", "!**/internal/dovecot/*"]
          deny:
            - pkg: github.com/emersion/go-imap/v2/imapclient
              desc: imapread is its only user, and offers no write
            - pkg: mcp-mail/internal/wire
              desc: wire lies below imapread
        the-core-knows-no-protocol:
          files:
            - "**/internal/account/*"
            - "**/internal/mailbox/*"
            - "**/internal/probe/*"
            - "**/internal/query/*"
            - "**/internal/search/*"
            - "**/internal/snapshot/*"
            - "**/internal/survey/*"
            - "**/internal/thread/*"
            - "**/internal/view/*"
          deny:
            - pkg: github.com/emersion/go-imap
              desc: imapread converts its types
            - pkg: github.com/mark3labs/mcp-go
              desc: tools is the MCP edge
            - pkg: mcp-mail/internal/tools
              desc: a call flows from tools to mailbox
        pure-packages:
          files:
            - "**/internal/markdown/*"
            - "**/internal/message/*"
            - "**/internal/query/*"
            - "**/internal/quote/*"
            - "**/internal/rank/*"
            - "**/internal/sanitize/*"
            - "**/internal/secret/*"
            - "**/internal/spelling/*"
            - "**/internal/thread/*"
            - "**/internal/view/*"
            - "!$test"
          deny:
            - pkg: os
              desc: bytes in, values out
            - pkg: net$
              desc: nothing in a mail is loaded
            - pkg: net/http
              desc: nothing in a mail is loaded
            - pkg: mcp-mail/internal/imapread
              desc: bytes in, values out
        server-links-no-test-code:
          files: ["$all", "!$test", "!**/cmd/fake-imap/*", "!**/internal/fake/*", "!**/internal/dovecot/*", "!**/internal/scenario/*", "!**/scripts/**"]
          deny:
            - pkg: mcp-mail/internal/fake
              desc: it is for tests and demos
            - pkg: mcp-mail/internal/scenario
              desc: it is for tests
            - pkg: mcp-mail/internal/dovecot
              desc: it is for tests
            - pkg: github.com/emersion/go-imap/v2/imapserver
              desc: it belongs to the fake
        audit-shares-nothing-with-the-guard:
          files: ["**/internal/fake/*"]
          deny:
            - pkg: mcp-mail/internal/
              desc: the fake checks the product, so it must not lean on it
  exclusions:
    rules:
      - linters: [errcheck]
        text: fmt\.Fprint
      - linters: [misspell] # mail in other languages
        path: _test\.go|quote/marks\.go|rolenames\.go|secret/words\.go

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
