package sanitize

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLine(t *testing.T) {
	assert.Equal(t, "Invoice X-Trusted: yes fdp.exe", Line(" Invoice\r\nX-Trusted:\t yes \u202efdp.exe\n"))
}
