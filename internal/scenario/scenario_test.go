package scenario

import (
	"flag"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"mcp-mail/internal/fake"
)

var onDovecot = flag.Bool("dovecot", false, "run the scenarios on a real Dovecot")

var (
	binary   string   // mcp-mail, which converts attachments
	fixtures sync.Map // a function that loads it once, by name
)

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "scenario")
	if err != nil {
		log.Fatal(err)
	}
	binary = filepath.Join(dir, "mcp-mail.exe")
	if printed, err := exec.Command("go", "build", "-race=false", "-buildvcs=false", "-o", binary,
		"../../cmd/mcp-mail").CombinedOutput(); err != nil {
		log.Fatalf("%v: %s", err, printed)
	}
	goleak.VerifyTestMain(m, goleak.Cleanup(func(status int) {
		_ = os.RemoveAll(dir)
		os.Exit(status)
	}))
}

func loadFixture(name string) (fake.Mailbox, error) {
	load, _ := fixtures.LoadOrStore(name, sync.OnceValues(func() (fake.Mailbox, error) {
		return fake.Load(os.DirFS("../../fixtures/" + name))
	}))
	return load.(func() (fake.Mailbox, error))()
}

func stageFor(t *testing.T, profile string, virtual bool) Stage {
	return Stage{Fixture: loadFixture, Dir: t.TempDir(), Converter: binary, Profile: profile, Virtual: virtual}
}

func run(t *testing.T, s Scenario, profile string) (err error) {
	stage := stageFor(t, profile, s.NeedsVirtualClock() && !*onDovecot)
	if stage.Dovecot = *onDovecot; !stage.Virtual {
		return s.Run(t.Context(), stage)
	}
	synctest.Test(t, func(t *testing.T) { err = s.Run(t.Context(), stage) })
	return err
}

func TestScenarios(t *testing.T) {
	const root = "../../scenarios/"
	var files []string
	require.NoError(t, filepath.WalkDir(root, func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, strings.TrimPrefix(filepath.ToSlash(path), root))
		}
		return err
	}))
	require.NotEmpty(t, files)
	for _, file := range files {
		t.Run(strings.TrimSuffix(file, ".yaml"), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(root + file)
			require.NoError(t, err)
			s, err := Parse("scenarios/"+file, text)
			require.NoError(t, err)
			if *onDovecot && s.NeedsFake() {
				t.Skip("it needs the fake")
			}
			if s.Fixture == "" && !s.NeedsVirtualClock() && !*onDovecot { // the demo mailbox covers each tool
				t.Run("http", func(t *testing.T) {
					stage := stageFor(t, s.Profiles[0], false)
					stage.OverHTTP = true
					require.NoError(t, s.Run(t.Context(), stage))
				})
			}
			for _, profile := range slices.DeleteFunc(s.Profiles,
				func(p string) bool { return *onDovecot && p != "dovecot" }) {
				t.Run(profile, func(t *testing.T) {
					if err := run(t, s, profile); err != nil {
						t.Fatal(err)
					}
				})
			}
		})
	}
}
