package wire

import (
	"bufio"
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"mcp-mail/internal/fake"
)

var reads = []string{
	"a LOGIN \"robin\" \"p\\\"{3}\"\r\nb EXAMINE INBOX\r\n" +
		"c UID FETCH 1:3,9 (UID BODY.PEEK[1.2]<0.10> BODY.PEEK[HEADER.FIELDS (\"Date\")])\r\nd LOGOUT\r\n",
	"a UID SEARCH CHARSET UTF-8 TEXT {9+}\r\nb EXPUNGE UNDELETED\r\nb NOOP\r\n",
	"a AUTHENTICATE XOAUTH2\r\ndXNlcj1h\r\n\r\nb LIST \"\" \"*\"\r\n",
}

var writes = []string{
	"a SELECT INBOX\r\n", "a select INBOX\r\n", "a STORE 1 +FLAGS (\\Seen)\r\n",
	"a UID STORE 1 FLAGS ()\r\n", "a UID COPY 1 b\r\n", "a UID MOVE 1 b\r\n",
	"a APPEND b {1+}\r\nx\r\n", "a EXPUNGE\r\n", "a UID EXPUNGE 1\r\n", "a CLOSE\r\n",
	"a DELETE b\r\n", "a CREATE b\r\n", "a RENAME b c\r\n", "a ENABLE IMAP4rev2\r\n",
	"a ENABLE UIDONLY QRESYNC\r\n", "a ENABLE UIDONLY {1+}\r\nx\r\n", "a ENABLE\r\n",
	"a FETCH 1 (BODY.PEEK[])\r\n", "a UID FETCH 1 (BODY[])\r\n", "a UID FETCH 1 (UID RFC822)\r\n",
	"a UID FETCH 1 (BODY.PEEK[] BINARY[1])\r\n",
	"a NOOP\nb EXPUNGE\r\n", "a NOOP\rb EXPUNGE\r\n", "a EXAMINE \"unclosed {9+}\r\nb EXPUNGE\r\n", "a NOOPS\r\n",
	"a EXAMINE " + Quote("\r\nb EXPUNGE") + "\r\n", // a folder name that holds a line break
}

// through writes a stream in pieces, and returns what may reach the server.
func through(stream string, pieceSize, maxUnasked int) (out []byte, err error) {
	g := guard{onLine: func(string, string, []byte) {}, maxUnasked: maxUnasked}
	for piece := range slices.Chunk([]byte(stream), pieceSize) {
		if out, err = g.pass(out, piece); err != nil {
			break
		}
	}
	return out, err
}

func TestGuardPassesReadsUnchanged(t *testing.T) {
	for _, stream := range reads {
		for _, size := range []int{1, 7, 4096} {
			out, err := through(stream, size, maxCommandLine)
			require.NoError(t, err)
			assert.Equal(t, stream, string(out))
		}
	}
}

func TestGuardLetsNoByteOfAWriteOut(t *testing.T) {
	for _, stream := range writes {
		for _, size := range []int{1, 4096} {
			out, err := through(stream, size, maxCommandLine)
			assert.ErrorIs(t, err, ErrRefused, stream)
			assert.Empty(t, out, stream)
		}
	}
}

// A server that rejects a literal reads its bytes as the next command.
func TestGuardRefusesLiteralsThatCouldBecomeCommands(t *testing.T) {
	for stream, maxUnasked := range map[string]int{
		"a LOGIN {9}\r\nb EXPUNGE\r\n":           maxCommandLine,
		"a LOGIN {9+}\r\nb EXPUNGE\r\n":          0,
		"a LOGIN {13+}\r\n\r\nb EXPUNGE\r\n\r\n": maxCommandLine,
	} {
		out, err := through(stream, 4096, maxUnasked)
		assert.ErrorIs(t, err, ErrRefused, stream)
		assert.NotContains(t, string(out), "EXPUNGE")
	}
}

// The fake's recorder, which shares no code with the guard, is the judge.
func FuzzGuard(f *testing.F) {
	for i, stream := range slices.Concat(reads, writes) {
		f.Add(reads[i%len(reads)]+stream, uint8(i), i%2 == 0)
	}
	f.Fuzz(func(t *testing.T, stream string, pieceSize uint8, literalPlus bool) {
		out, _ := through(stream, 1+int(pieceSize), map[bool]int{true: maxCommandLine}[literalPlus])
		var recorder fake.Recorder
		for reader := bufio.NewReader(bytes.NewReader(out)); ; {
			command, err := fake.ReadCommand(reader, func() {})
			if err != nil {
				break
			}
			recorder.Record(command)
		}
		require.Empty(t, recorder.Violations(nil), "%q", out)
		require.False(t, strings.Contains(string(out), "\x00"))
	})
}
