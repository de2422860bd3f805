package extract

import (
	"testing"

	"github.com/stretchr/testify/require"

	"mcp-mail/internal/extract/calendar"
	"mcp-mail/internal/extract/contact"
	"mcp-mail/internal/extract/format"
	"mcp-mail/internal/extract/picture"
	"mcp-mail/internal/failure"
)

// fuzzFiles gives a reader whole files, starting from some attachments.
func fuzzFiles(f *testing.F, read format.Reader, seeds ...string) {
	for _, name := range seeds {
		f.Add(attachment(f, name).Data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		requireBounded(t, func(out *format.Output) error { return read(format.File{Data: data}, out) })
	})
}

func FuzzCalendar(f *testing.F) {
	withDates := func(file format.File, out *format.Output) error {
		out.Today = "2026-03-01"
		return calendar.Read(file, out)
	}
	f.Add([]byte("BEGIN:VCALENDAR\nBEGIN:VEVENT\nDTSTART:20260105T090000Z\nRRULE:FREQ=WEEKLY\nEND:VEVENT\n" +
		"END:VCALENDAR\n"))
	fuzzFiles(f, withDates, "invite.ics", "cancel.ics")
}

func FuzzContact(f *testing.F) { fuzzFiles(f, contact.Read, "joerg.vcf", "committee.vcf") }

func FuzzPicture(f *testing.F) { fuzzFiles(f, picture.Read, "photo.jpg", "logo.png", "logo.gif") }

// FuzzPDF goes through the child, since the race detector would slow the engine to a crawl. A file may be refused,
// but must not end the child.
func FuzzPDF(f *testing.F) {
	f.Add(attachment(f, "invoice.pdf").Data)
	f.Add(attachment(f, "form.pdf").Data)
	f.Add(pdfOf("BT /F 9 Tf 30 700 Td (Item) Tj 90 0 Td (Sum) Tj -90 -12 Td (Tea) Tj 90 0 Td (1.50) Tj ET").Data)
	converter := realConverter(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		_, err := converter.Convert(t.Context(), Request{File: format.File{Name: "a.pdf", Data: data}})
		if err != nil {
			require.NotContains(t, err.Error(), "converter stopped")
			require.False(t, failure.Is(err, failure.ServerError), err.Error())
		}
	})
}
