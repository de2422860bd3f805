//go:build unix

package scripts_test

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
)

const (
	notes = "- Reads `$HOME` & C:\\new 100%s.\n\n### Fixed\n\n- Dates."
	state = "git show-ref --head; git status --porcelain; cat CHANGELOG.md; git -C ~/remote.git show-ref"
)

// releasable returns a checkout one commit ahead of the bare repository that it calls "public".
func releasable(t *testing.T) checkout {
	t.Helper()
	c := newCheckout(t)
	c.write("../tools/make", "#!/bin/sh\necho \"$1$VERSION\" >>~/made; eval \"$DURING_MAKE\"; [ \"$1\" != \"$BROKEN\" ]")
	c.write("../.gitconfig", "[user]\nname = Robin\nemail = robin@example.test\n[init]\ndefaultBranch = main\n[core]\n"+
		"fsync = none\n")
	c.write("CHANGELOG.md", "# Changelog\n\n## Unreleased\n\n"+notes+"\n")
	c.succeeds(`git init -q --bare --template= ~/remote.git; git init -q --template=; git add .; git commit -qm Start
		git remote add public ~/remote.git; git push -qu public main; git commit -q --allow-empty -m More`)
	return c
}

func TestReleasesPublishBranchTagAndChangelog(t *testing.T) {
	c := releasable(t)
	c.succeeds(`git tag private; cd /; sh ~/my*/scripts/release.sh`)
	assert.Equal(t, "lint\ntest", c.succeeds("cat ~/made"))
	assert.Equal(t, "mcp-mail 0.1.0\n\n"+notes, c.succeeds("git -C ~/remote.git tag -l --format='%(contents)'"))
	assert.Contains(t, c.fails("scripts/release.sh"), "nothing has changed since v0.1.0")

	c.succeeds(`mkdir internal; for name in Search.go Search_test.go; do touch internal/$name; git add .; ` +
		`git commit -qm "Add $name"; done
		VERSION=v0.9.9 scripts/release.sh; git commit -q --allow-empty -m Tidy; scripts/release.sh`)
	assert.Equal(t, "v0.1.0\nv0.9.10\nv0.9.9", c.succeeds("git -C ~/remote.git tag"))
	assert.Equal(t, c.succeeds("git rev-parse HEAD HEAD; git status --porcelain"),
		c.succeeds("git -C ~/remote.git rev-parse main v0.9.10^{}"))
	assert.Equal(t, "# Changelog\n\n## Unreleased\n\n## 0.9.10 - DATE\n\n- No user-visible changes.\n\n"+
		"## 0.9.9 - DATE\n\n- Add Search.go\n\n## 0.1.0 - DATE\n\n"+notes,
		regexp.MustCompile(`\d{4}-\d\d-\d\d`).ReplaceAllString(c.succeeds("cat CHANGELOG.md"), "DATE"))
	assert.NotContains(t, c.succeeds("cat ~/made"), "0.9.9", "VERSION must not reach the tests")
}

func TestAFailedReleaseChangesNothing(t *testing.T) {
	const refuse = `hook() { mkdir "$1/hooks"; printf '#!/bin/sh\n%s' "$3" >"$1/hooks/$2"; chmod +x "$1/hooks/$2"; ` +
		`}; hook `
	for name, row := range map[string]struct{ before, variables, hint string }{
		"edited file":     {"echo more >>CHANGELOG.md", "", "dirty"},
		"untracked file":  {"touch new; git config status.showUntrackedFiles no", "", "dirty"},
		"detached":        {"git checkout -q --detach", "", "detached"},
		"no remote":       {"git remote remove public", "", "no remote"},
		"odd version":     {"", "VERSION='1.2; ls'", "three numbers"},
		"used version":    {"git tag v1.0.0 HEAD^", "VERSION=1.0.0", "exists already"},
		"lower version":   {"git tag v1.10.0 HEAD^", "VERSION=1.9.0", "lower than"},
		"lint":            {"", "BROKEN=lint", "lint failed"},
		"tests":           {"", "BROKEN=test", "tests failed"},
		"refused commit":  {refuse + ".git pre-commit false", "", "undone"},
		"refused tag":     {refuse + `~/remote.git update '[ "$1" = refs/heads/main ]'`, "", "undone"},
		"remote is ahead": {"git push -q; git reset -q HEAD^; git commit -q --allow-empty -m Other", "", "undone"},
		"remote has tag":  {"git push -q public HEAD:refs/tags/v0.1.0", "", "undone"},
		"remote is gone":  {"git remote set-url public ~/gone.git", "", "undone"},
		"interrupted":     {refuse + `.git post-commit 'kill "$(cat ~/pid)"'`, "", "undone"},
	} {
		t.Run(name, func(t *testing.T) {
			c := releasable(t)
			c.succeeds(row.before)
			before := c.succeeds(state)
			assert.Contains(t, c.fails("echo $$ >~/pid; exec env "+row.variables+" scripts/release.sh"), row.hint)
			assert.Equal(t, before, c.succeeds(state))
		})
	}
}

func TestWorkThatTheChecksDidNotSeeIsNotReleased(t *testing.T) {
	c := releasable(t)
	assert.Contains(t, c.fails("DURING_MAKE='git commit -q --allow-empty -m Late' scripts/release.sh"),
		"changed during the checks")
	assert.Equal(t, "Late", c.succeeds("git tag; git log -1 --format=%s"))
}

func TestAPushThatArrivedIsNotUndone(t *testing.T) {
	c := releasable(t)
	c.write("../tools/git", "#!/bin/sh\nPATH=${PATH#*:}; git \"$@\" && [ \"$1\" != push ]")
	assert.Contains(t, c.fails("scripts/release.sh"), "is kept")
	assert.Equal(t, c.succeeds("git show-ref --heads --tags"), c.succeeds("git -C ~/remote.git show-ref"))
}
