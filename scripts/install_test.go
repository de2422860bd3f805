//go:build unix

package scripts_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// The stand-in "compiles" by copying ~/server.
const goTool = `#!/bin/sh
[ "$1" = build ] || exit 0
[ -z "$COMPLAINT" ] || { echo "$COMPLAINT" >&2; exit 1; }
test -f scripts/install.sh || exit 1
while [ "$1" != -o ]; do shift; done
for name in mcp-mail mail-smoke fake-imap; do cp ~/server "$2/$name"; done
`

const server = `#!/bin/sh
[ "$1" != --version ] || { echo 1.2.3; exit; }
[ -z "$MCP_MAIL_CONFIG$IMAP_TOKEN_COMMAND" ] && [ "$IMAP_HOST" = imap.example.test ] && grep -q initialize && echo ` +
	`'{"serverInfo":{}}'
`

func installable(t *testing.T) checkout {
	t.Helper()
	c := newCheckout(t)
	c.write("../tools/go", goTool)
	c.write("../server", server)
	return c
}

func TestInstallWorksFromElsewhereAndIgnoresTheUsersAccount(t *testing.T) {
	c := installable(t)
	output := c.succeeds(`ln -s "$PWD/scripts/install.sh" ~/link; cd /; ` +
		`MCP_MAIL_CONFIG=mine IMAP_HOST=mine IMAP_TOKEN_COMMAND=mine sh ~/link`)
	assert.Contains(t, output, "Installed 1.2.3 in "+c.root+"/bin")
	assert.Equal(t, "fake-imap\nmail-smoke\nmcp-mail", c.succeeds("ls -A bin"))
}

func TestAFailedInstallKeepsTheEarlierOne(t *testing.T) {
	for hint, before := range map[string]string{
		"syntax error":           "export COMPLAINT='syntax error'",
		"GOCACHE and GOMODCACHE": "export COMPLAINT='mkdir /cache: permission denied'",
		"cannot write to":        `printf '#!/bin/sh\nexit 1' >~/tools/mktemp; chmod +x ~/tools/mktemp`,
		"did not start":          `printf '#!/bin/sh\nexit 0' >~/server`,
		"panic":                  `printf '#!/bin/sh\necho panic >&2; exit 2' >~/server`,
		"Go is not on PATH":      `rm ~/tools/go; ln -s "$(command -v readlink)" ~/tools; PATH=~/tools`,
	} {
		t.Run(hint, func(t *testing.T) {
			c := installable(t)
			c.write("bin/mcp-mail", "earlier")
			listing := c.succeeds("ls -lA bin")
			assert.Contains(t, c.fails(before+"; scripts/install.sh"), hint)
			assert.Equal(t, listing, c.succeeds("ls -lA bin"))
		})
	}
}

func TestRunStartsTheInstalledServerFromAnyFolder(t *testing.T) {
	c := newCheckout(t)
	c.write("bin/mcp-mail", "#!/bin/sh\nread -r line; printf '%s|' \"$line\" \"$MCP_MAIL_CONFIG\" \"$@\"; exit 0")
	c.succeeds(`ln -s "my checkout/scripts/run.sh" ~/link; ln -s link ~/second; ln -s "$PWD/scripts" ~/folder`)
	for script, want := range map[string]string{
		`PATH=/nowhere scripts/run.sh call 'a b'`:                  "in||call|a b|",
		`cd scripts; CDPATH=/ MCP_MAIL_CONFIG=/my.yaml sh run.sh`:  "in|/my.yaml|",
		`cd /; MCP_MAIL_CONFIG='my mail.yaml' ~/second`:            "in|" + c.root + "/my mail.yaml|",
		`cd ~; MCP_MAIL_CONFIG=conf/mail.yaml sh folder/run.sh -x`: "in|" + c.root + "/conf/mail.yaml|-x|",
	} {
		assert.Equal(t, want, c.succeeds("echo in | ("+script+")"))
	}
}

func TestRunNeverBuilds(t *testing.T) {
	c := installable(t)
	assert.Contains(t, c.fails("scripts/run.sh >~/stdout"), "make install")
	assert.Empty(t, c.succeeds("cat ~/stdout; test ! -e bin"))
}
