package main

import (
	"bufio"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"mcp-mail/internal/fake"
)

// rawClient speaks just enough IMAP to send commands, and to pass over their replies.
type rawClient struct {
	*tls.Conn
	replies *bufio.Reader
}

func signIn(server *fake.Server) (rawClient, error) {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(server.CA)
	conn, err := tls.Dial("tcp", fmt.Sprint("127.0.0.1:", server.Port), &tls.Config{RootCAs: roots})
	if err != nil {
		return rawClient{}, err
	}
	c := rawClient{conn, bufio.NewReader(conn)}
	_, err = c.run(fmt.Sprintf("LOGIN %q %q", fake.Username, fake.Password))
	return c, err
}

var literalSize = regexp.MustCompile(`\{(\d+)\}\r\n$`)

// run sends commands in one write, and waits until each has succeeded. It returns what each SEARCH has found.
func (c rawClient) run(commands ...string) (found [][]string, err error) {
	var batch strings.Builder
	for i, command := range commands {
		fmt.Fprintf(&batch, "t%d %s\r\n", i, command)
	}
	if _, err := io.WriteString(c, batch.String()); err != nil {
		return nil, err
	}
	for pending := len(commands); pending > 0; {
		line, err := c.readResponse()
		if err != nil {
			return nil, err
		}
		tag, rest, _ := strings.Cut(line, " ")
		switch {
		case tag == "*" && strings.HasPrefix(rest, "SEARCH"):
			found = append(found, strings.Fields(rest)[1:])
		case tag == "*":
		case strings.HasPrefix(rest, "OK"):
			pending--
		default:
			return nil, fmt.Errorf("a raw command was refused: %s", line)
		}
	}
	return found, nil
}

// readResponse returns the first line of a response, and passes over its literals.
func (c rawClient) readResponse() (string, error) {
	first, err := c.replies.ReadString('\n')
	for line := first; err == nil && strings.HasSuffix(line, "}\r\n"); {
		size, _ := strconv.Atoi(literalSize.FindStringSubmatch(line[max(0, len(line)-16):])[1]) // it has only digits
		if _, err = c.replies.Discard(size); err == nil {
			line, err = c.replies.ReadString('\n')
		}
	}
	return first, err
}
