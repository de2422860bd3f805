package main

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"mcp-mail/internal/fake"
)

// rareWord is in the oldest invoice only.
const rareWord = "heliotrope"

// plantInvoices turns the last 100 messages of a folder into mail with a one-page PDF each.
func plantInvoices(folder *fake.Folder) {
	messages := slices.Clone(folder.Messages[max(0, len(folder.Messages)-100):])
	slices.SortFunc(messages, func(a, b *fake.Message) int { return cmp.Compare(a.Received.Unix(), b.Received.Unix()) })
	for i, m := range messages {
		item := "window cleaning"
		if i == 0 {
			item = rareWord
		}
		pdf := invoicePDF(fmt.Sprintf("Invoice %d for %s", i, item), 1)
		const mail = "From: billing@example.test\r\nDate: Mon, 3 Feb 2025 09:00:00 +0000\r\nSubject: Invoice %d\r\n" +
			"Content-Type: application/pdf; name=invoice.pdf\r\nContent-Transfer-Encoding: base64\r\n\r\n%s\r\n"
		m.Content = &fake.Content{Raw: fmt.Appendf(nil, mail, i, base64.StdEncoding.EncodeToString(pdf))}
	}
}

// invoicePDF has one page, or the same several times.
func invoicePDF(title string, pages int) []byte {
	page := "BT /F 11 Tf 14 TL 50 780 Td (" + title + ") Tj " +
		strings.Repeat("(Payment is due within thirty days of the date above.) ' ", 40) + "ET"
	objects := []string{
		"<</Type/Catalog/Pages 2 0 R>>",
		fmt.Sprintf("<</Type/Pages/Kids[%s]/Count %d>>", strings.Repeat("3 0 R ", pages), pages),
		"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R/Resources<</Font<</F 5 0 R>>>>>>",
		fmt.Sprintf("<</Length %d>>stream\n%s\nendstream", len(page), page),
		"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
	}
	pdf := []byte("%PDF-1.4\n")
	index := fmt.Sprintf("xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		index += fmt.Sprintf("%010d 00000 n \n", len(pdf))
		pdf = fmt.Appendf(pdf, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(pdf, "%strailer<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n", index, len(objects)+1, len(pdf))
}
