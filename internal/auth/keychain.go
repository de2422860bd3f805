package auth

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/zalando/go-keyring"

	"mcp-mail/internal/config"
	"mcp-mail/internal/failure"
)

// A refresh token is cut into pieces. The first entry is "v1 COUNT ID PIECE", and
// piece N of the others is the entry NAME/ID/N. The first entry is written last and
// ID follows the token, so an interrupted write leaves the earlier token whole.

const (
	keychainService = "mcp-mail"
	keychainTimeout = 30 * time.Second // enough to answer an unlock prompt
	pieceBytes      = 2000             // Windows takes 2,560 bytes an entry, macOS about 3,000
)

var firstEntry = regexp.MustCompile(`(?s)^v1 ([1-9][0-9]{0,2}) ([0-9a-f]{16}) (.+)$`)

// keychain holds secrets by name. A missing one is keyring.ErrNotFound.
type keychain interface {
	Get(name string) (string, error)
	Set(name, value string) error
	Delete(name string) error
}

type systemKeychain struct{}

func (systemKeychain) Get(name string) (string, error) { return keyring.Get(keychainService, name) }
func (systemKeychain) Set(name, value string) error    { return keyring.Set(keychainService, name, value) }
func (systemKeychain) Delete(name string) error        { return keyring.Delete(keychainService, name) }

// vault is the place of one refresh token.
type vault struct {
	keychain keychain
	name     string
	busy     chan struct{} // held while the keychain works, so that a hung one is asked only once
}

// newVault names the entry after the endpoint too, so that a token goes only to where it came from.
func newVault(k keychain, c config.Credential) vault {
	name := url.PathEscape(strings.ToLower(c.Username)) + "/" + digest(c.OAuth2.TokenURL+"\n"+c.OAuth2.ClientID)
	return vault{keychain: k, name: name, busy: make(chan struct{}, 1)}
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

// check writes, since a locked keychain may still answer that an entry is missing.
func (v vault) check(ctx context.Context) error {
	return v.use(ctx, func() error {
		if err := v.keychain.Set(v.name+"/check", "check"); err != nil {
			return err
		}
		return v.keychain.Delete(v.name + "/check")
	})
}

// load returns keyring.ErrNotFound where there is no whole token in a known format.
func (v vault) load(ctx context.Context) (string, error) {
	var token string
	err := v.use(ctx, func() (err error) {
		if token, err = v.join(); errors.Is(err, keyring.ErrNotFound) {
			token, err = v.join() // another process may just have replaced the pieces
		}
		return err
	})
	if err != nil {
		return "", err
	}
	return token, nil
}

func (v vault) save(ctx context.Context, token string) error {
	return v.use(ctx, func() error {
		_, earlier, _ := v.first()
		pieces, id := slices.Collect(slices.Chunk([]byte(token), pieceBytes)), digest(token)
		names := v.others(id, len(pieces))
		for i, name := range names {
			if err := v.keychain.Set(name, string(pieces[i+1])); err != nil {
				return err
			}
		}
		if err := v.keychain.Set(v.name, fmt.Sprintf("v1 %d %s %s", len(pieces), id, pieces[0])); err != nil {
			return err
		}
		if !slices.Equal(earlier, names) {
			v.discard(earlier)
		}
		return nil
	})
}

// remove returns keyring.ErrNotFound where there was nothing to remove.
func (v vault) remove(ctx context.Context) error {
	return v.use(ctx, func() error {
		_, names, _ := v.first()
		v.discard(names)
		return v.keychain.Delete(v.name)
	})
}

// discard ignores failures: a piece is of no use without the first.
func (v vault) discard(names []string) {
	for _, name := range names {
		_ = v.keychain.Delete(name)
	}
}

func (v vault) first() (piece string, others []string, err error) {
	entry, err := v.keychain.Get(v.name)
	if err != nil {
		return "", nil, err
	}
	fields := firstEntry.FindStringSubmatch(entry)
	if fields == nil {
		return "", nil, keyring.ErrNotFound
	}
	count, err := strconv.Atoi(fields[1])
	return fields[3], v.others(fields[2], count), err
}

func (v vault) others(id string, count int) (names []string) {
	for n := 2; n <= count; n++ {
		names = append(names, fmt.Sprintf("%s/%s/%d", v.name, id, n))
	}
	return names
}

func (v vault) join() (string, error) {
	token, names, err := v.first()
	for _, name := range names {
		piece, err := v.keychain.Get(name)
		if err != nil {
			return "", err
		}
		token += piece
	}
	return token, err
}

// use runs work, which cannot be interrupted, and stops waiting for it when time is up.
func (v vault) use(ctx context.Context, work func() error) error {
	limited, cancel := context.WithTimeout(ctx, keychainTimeout)
	defer cancel()
	err := acquire(limited, v.busy)
	if err == nil {
		err = await(limited, func() error {
			defer func() { <-v.busy }()
			return work()
		})
	}
	switch {
	case err == nil, errors.Is(err, keyring.ErrNotFound), errors.Is(err, context.Canceled):
		return err
	case errors.Is(err, context.DeadlineExceeded):
		return failure.New(failure.AuthFailed,
			"the keychain did not answer in time. Unlock it, or configure a token_command in place of oauth2.").Because(err)
	}
	return failure.New(failure.AuthFailed, "no keychain is available, and oauth2 keeps its token nowhere else. "+
		"Unlock the keychain (on Linux, start a Secret Service), "+
		"or configure a token_command in place of oauth2.").Because(err)
}
