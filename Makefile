LINT_VERSION := v2.15.0
# Outside the checkout and go.mod: a cold build of the linter takes minutes.
LINT_DIR := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/mcp-mail/golangci-lint-$(LINT_VERSION)
# RACE=-race adds the race detector, which needs a C compiler and takes many minutes.
RACE ?=
FUZZTIME ?= 20s

.PHONY: build demo test lint fake dev install run test-real interop exhaustive fuzz bench docs dist image release

build:
	@CGO_ENABLED=0 go build -o bin/ ./cmd/...

demo: build
	@go run ./scripts/demo bin/fake-imap -- bin/mcp-mail

test:
	go test -timeout 50m $(RACE) ./...

lint: $(LINT_DIR)/golangci-lint
	@unformatted=$$(gofmt -l .); [ -z "$$unformatted" ] || { echo "Run gofmt -w on: $$unformatted"; exit 1; }
	go vet ./...
	"$<" run

$(LINT_DIR)/golangci-lint:
	GOBIN="$(LINT_DIR)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

fake: build
	@bin/fake-imap $(ARGS)

dev:
	@go run ./cmd/mcp-mail $(ARGS)

install:
	@sh scripts/install.sh

run:
	@sh scripts/run.sh $(ARGS)

test-real:
	@go run ./cmd/mail-smoke --live $(if $(wildcard .env),--env-file .env) $(ARGS)

interop:
	go test -count=1 -timeout 20m -parallel 6 ./internal/scenario -run 'TestScenarios|Audit|TestDifferential' -dovecot

exhaustive:
	go test -count=1 -timeout 20m ./internal/scenario -run 'TestFaultAt|TestResuming|TestRefusals|TestDifferential/large' -exhaustive

fuzz:
	@sh scripts/fuzz.sh $(FUZZTIME)

bench: build
	@go run ./scripts/bench $(ARGS)

docs:
	go test ./internal/tools -run TestReference -update

dist:
	@VERSION="$(VERSION)" go run ./scripts/dist

image:
	@VERSION="$(VERSION)" ONLY=image go run ./scripts/dist

release:
	@VERSION="$(VERSION)" sh scripts/release.sh
