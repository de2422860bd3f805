package extract

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"mcp-mail/internal/extract/binfile"
	"mcp-mail/internal/extract/format"
	"mcp-mail/internal/extract/legacy"
	"mcp-mail/internal/extract/outlook"
	"mcp-mail/internal/extract/rtf"
)

// The compound formats are fuzzed by their streams, since most changes to a whole file only break its container.

// requireBounded runs a reader, which may refuse its input but must not panic or pass a limit.
func requireBounded(t *testing.T, read func(*format.Output) error) {
	out := &format.Output{Job: &format.Job{Budget: &format.Budget{}}}
	if read(out) != nil {
		return
	}
	text := out.Finish().Markdown
	require.True(t, utf8.ValidString(text))
	require.LessOrEqual(t, len(text), 2*format.MaxMarkdown)
}

func streamsOf(f *testing.F, name string) binfile.Streams {
	streams, err := binfile.OpenCompound(attachment(f, name).Data)
	require.NoError(f, err)
	return streams
}

func FuzzRichText(f *testing.F) {
	f.Add(attachment(f, "agreement.rtf").Data)
	f.Add([]byte(`{\rtf1\ansicpg932{\fonttbl{\f1\fcharset204 A;}}\f1\'e0\uc2\u-3?? {\v x}\bin1 {\intbl a\cell\row}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		requireBounded(t, func(out *format.Output) error { return rtf.Read(format.File{Data: data}, out) })
	})
}

func FuzzWord97(f *testing.F) {
	seed := streamsOf(f, "agreement.doc")
	f.Add([]byte(seed["WordDocument"]), []byte(seed["1Table"]))
	f.Fuzz(func(t *testing.T, document, table []byte) {
		streams := binfile.Streams{"WordDocument": document, "0Table": table, "1Table": table}
		requireBounded(t, func(out *format.Output) error { return legacy.ReadWord(streams, out) })
	})
}

func FuzzExcel97(f *testing.F) {
	f.Add([]byte(streamsOf(f, "budget.xls")["Workbook"]))
	f.Fuzz(func(t *testing.T, stream []byte) {
		requireBounded(t, func(out *format.Output) error { return legacy.ReadExcel(stream, out) })
	})
}

func FuzzOutlookMessage(f *testing.F) {
	fixed := []byte(streamsOf(f, "fence.msg")["__properties_version1.0"])
	f.Add(fixed, "__substg1.0_0037001F", []byte("H\x00i\x00"))
	f.Add(fixed, "__attach_version1.0_#0/__substg1.0_3701000D/__properties_version1.0", fixed)
	f.Add(fixed, "__substg1.0_10090102", []byte(compressedRichText))
	f.Fuzz(func(t *testing.T, fixed []byte, name string, content []byte) {
		streams := binfile.Streams{"__properties_version1.0": fixed, name: content}
		requireBounded(t, func(out *format.Output) error { return outlook.ReadMessage(streams, out) })
	})
}

// compressedRichText takes its first 11 bytes from the format's dictionary, and repeats "ab" by a reference to itself.
const compressedRichText = "\x00\x00\x00\x00\x13\x00\x00\x00LZFu\x00\x00\x00\x00" + "\x11\x00\x09 ab\x0d\xb2}"

func TestCompressedRichTextIsAMessagesBody(t *testing.T) {
	out := &format.Output{Job: &format.Job{Budget: &format.Budget{}}}
	require.NoError(t, outlook.ReadMessage(binfile.Streams{"__substg1.0_10090102": []byte(compressedRichText)}, out))
	require.Equal(t, "ababab", strings.TrimSpace(out.Finish().Markdown))
}

func FuzzWinmail(f *testing.F) {
	f.Add(attachment(f, "winmail.dat").Data)
	f.Add([]byte("\x78\x9f\x3e\x22\x00\x00\x01\x03\x90\x06\x00\x14\x00\x00\x00" +
		"\x01\x00\x00\x00\x1e\x00\x00\x10\x01\x00\x00\x00\x02\x00\x00\x00Hi\x00\x00\x00\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		requireBounded(t, func(out *format.Output) error { return outlook.ReadTNEF(format.File{Data: data}, out) })
	})
}
