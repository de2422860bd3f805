package message

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzDeliveryReport(f *testing.F) {
	f.Add("Reporting-MTA: dns; mx\n\nFinal-Recipient: rfc822; a@example.test\nAction: failed\nDiagnostic-Code: smtp; " +
		"550\n no\n")
	f.Add("Message-ID: <a@example.test>\n\n\nAction: delayed\nOriginal-Recipient: b")
	f.Fuzz(func(t *testing.T, status string) {
		report := &Part{
			Type:     "multipart/report",
			Children: []*Part{{Type: "message/delivery-status", Data: []byte(status)}},
		}
		for _, sentence := range report.Undelivered() {
			require.Regexp(t, `^Not (yet )?delivered to [^\n]+$`, sentence)
		}
		require.NotRegexp(t, `[<>\s]`, report.ReturnedID())
	})
}
