package scenario

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"mcp-mail/internal/fake"
)

var codedError = regexp.MustCompile(`^(invalid_argument|unknown_account|folder_not_allowed|folder_not_found|` +
	`uidvalidity_changed|message_not_found|` +
	`too_large|unsupported|auth_failed|tls_failed|unreachable|timeout|throttled|server_error): \S`)

// answer is what a client got for a call.
type answer struct {
	schema  resultSchema
	failure string // the text of an error
	image   string // the type of an image block
	file    File   // an embedded resource
	envelope
}

type envelope struct {
	Untrusted bool            `json:"content_is_untrusted"`
	Notice    string          `json:"trust_notice"`
	Result    json.RawMessage `json:"result"`
	Next      *toolCall       `json:"next_call"`
	Resume    *toolCall       `json:"resume_call"`
}

type toolCall struct {
	Tool      string
	Arguments json.RawMessage
}

// call makes a call, and checks the rules that hold for every result.
func (w *world) call(ctx context.Context, tool string, arguments json.RawMessage) (a answer, err error) {
	result, err := w.client.CallTool(ctx,
		mcp.CallToolRequest{Params: mcp.CallToolParams{Name: tool, Arguments: arguments}})
	if err != nil {
		return a, err
	}
	text := mcp.GetTextFromContent(result.Content[0])
	secrets := []string{fake.Password, fake.Token, fake.InternalHost, "127.0.0.1"}
	if result.IsError {
		a.failure, secrets = text, append(secrets, fake.Username)
	}
	for _, secret := range secrets {
		if strings.Contains(text, secret) {
			return a, fmt.Errorf("the result gives away %q: %.500s", secret, text)
		}
	}
	if result.IsError && !codedError.MatchString(text) {
		return a, fmt.Errorf("the error has no code: %s", text)
	} else if result.IsError {
		return a, nil
	}
	if image, isImage := result.Content[len(result.Content)-1].(mcp.ImageContent); isImage {
		a.image = image.MIMEType
	}
	if a.file, err = fileIn(result.Content[len(result.Content)-1]); err != nil {
		return a, err
	}
	if err := json.Unmarshal([]byte(text), &a.envelope); err != nil {
		return a, err
	}
	schema, err := w.product.ResultSchema(tool)
	if err := cmp.Or(err, json.Unmarshal(schema, &a.schema)); err != nil {
		return a, err
	}
	if tool == "list_accounts" {
		a.Result = json.RawMessage(text)
	} else if !a.Untrusted || a.Notice == "" {
		return a, errors.New("the result does not say that it is untrusted")
	}
	return a, w.checkForm(tool, text, result.RawStructuredContent)
}

func fileIn(content mcp.Content) (File, error) {
	embedded, _ := content.(mcp.EmbeddedResource)
	blob, _ := embedded.Resource.(mcp.BlobResourceContents)
	data, err := base64.StdEncoding.DecodeString(blob.Blob)
	return File{URI: blob.URI, Type: blob.MIMEType, Text: string(data)}, err
}

func (w *world) checkForm(tool, text string, structured json.RawMessage) error {
	switch {
	case len(text) > w.settings.MaxResultChars-100 && tool != "get_attachment":
		return fmt.Errorf("the result has %d bytes, too many for max_result_chars", len(text))
	case strings.Contains(text, `\u003c`):
		return errors.New("the text block is HTML-escaped")
	case strings.HasSuffix(tool, "_attachment") && structured != nil:
		return errors.New("an attachment came with structured content")
	case !strings.HasSuffix(tool, "_attachment") &&
		string(mustEncode(structured)) != string(mustEncode(json.RawMessage(text))):
		return errors.New("the structured content differs from the text block")
	}
	return nil
}
