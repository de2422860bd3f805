package extract

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/gob"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"mcp-mail/internal/extract/format"
	"mcp-mail/internal/failure"
	"mcp-mail/internal/message"
)

// childProgram is the real converter, built without the race detector.
var childProgram string

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == Command {
		standIn()
		return
	}
	dir, err := os.MkdirTemp("", "extract")
	if err != nil {
		log.Fatal(err)
	}
	childProgram = filepath.Join(dir, "child.exe")
	build := exec.Command("go", "build", "-race=false", "-o", childProgram, "./testdata/child")
	if printed, err := build.CombinedOutput(); err != nil {
		log.Fatalf("%v: %s", err, printed)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	m.Run()
}

// standIn is the test binary as a child that does what the file's name says.
func standIn() {
	stdin := bufio.NewReader(os.Stdin)
	name := fmt.Sprint(os.Getpid(), time.Now().UnixNano()) // differs for each child
	for count := 1; ; count++ {
		question, err := receive(stdin)
		if err != nil {
			log.Fatal(err)
		}
		answerAsStandIn(question, fmt.Sprint(name, "#", count))
	}
}

func answerAsStandIn(question order, text string) {
	fmt.Printf("%c", signalWorking)
	switch question.Request.File.Name {
	case "hang":
		_, _ = io.Copy(io.Discard, os.Stdin)
	case "crash":
		panic("the sender's text")
	case "killed":
		self, _ := os.FindProcess(os.Getpid())
		_ = self.Kill()
		_, _ = io.Copy(io.Discard, os.Stdin)
	case "environment":
		text = strings.Join(os.Environ(), "\n")
	case "flood":
		text = strings.Repeat("x", maxReplyBytes)
	}
	fmt.Printf("%c", signalReply)
	_ = gob.NewEncoder(os.Stdout).Encode(reply{Result: Result{Document: format.Document{Markdown: text}}})
}

// realConverter shares one code cache among the tests, which starts out cold.
func realConverter(t testing.TB) *Converter {
	converter := New(childProgram)
	t.Cleanup(converter.Close)
	converter.CodeDir = filepath.Join(filepath.Dir(childProgram), "code")
	return converter
}

// attachment returns a file from the mailboxes that the scenarios use.
func attachment(t testing.TB, name string) format.File {
	t.Helper()
	var mails []string
	for _, fixture := range []string{"documents", "old-and-nested-files", "paperwork"} {
		found, err := filepath.Glob("../../fixtures/" + fixture + "/INBOX/*.eml")
		require.NoError(t, err)
		mails = append(mails, found...)
	}
	for _, mail := range mails {
		raw, err := os.ReadFile(mail)
		require.NoError(t, err)
		if !bytes.Contains(raw, []byte(`filename="`+name+`"`)) {
			continue
		}
		_, root := message.Parse(raw, false)
		for _, part := range root.Attachments() {
			if part.Filename == name {
				return format.FileOf(part)
			}
		}
	}
	require.FailNow(t, "no such attachment", name)
	return format.File{}
}

// run does a request for anything but a PDF, in this process.
func run(request Request) (Result, error) {
	work := conversion{Request: request}
	return work.run()
}

func read(t *testing.T, file format.File) format.Document {
	t.Helper()
	result, err := run(Request{File: file})
	require.NoError(t, err)
	return result.Document
}

func readInChild(t *testing.T, file format.File) Result {
	t.Helper()
	result, err := realConverter(t).Convert(t.Context(), Request{File: file})
	require.NoError(t, err)
	return result
}

func requireFailure(t *testing.T, err error, code failure.Code, words string) {
	t.Helper()
	require.Error(t, err)
	require.Equal(t, code, failure.From(err).Code, err.Error())
	require.Contains(t, err.Error(), words)
}

// zipped returns an archive of names and contents.
func zipped(t testing.TB, parts ...string) format.File {
	t.Helper()
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for i := 0; i < len(parts); i += 2 {
		part, err := archive.CreateHeader(&zip.FileHeader{Name: parts[i], Method: zip.Store})
		require.NoError(t, err)
		_, err = io.WriteString(part, parts[i+1])
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return format.File{Data: data.Bytes()}
}
