package office

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"mcp-mail/internal/extract/format"
)

func readXLSX(a *archive, main string, out *format.Output) error {
	if strings.HasSuffix(main, ".bin") {
		return format.Unsupported("a binary Excel workbook (.xlsb)")
	}
	// With equal limits no part is large enough for excelize to spill it to a temporary file.
	book, err := excelize.OpenReader(bytes.NewReader(a.data), excelize.Options{
		UnzipSizeLimit: format.MaxInflated, UnzipXMLSizeLimit: format.MaxInflated, ShortDatePattern: isoDate,
	})
	if err != nil {
		return err
	}
	if len(book.GetSheetList()) == 0 {
		return errors.New("the workbook has no sheets")
	}
	showDatesAsISO(book)
	links := a.relationships(main)
	looks := readLooks(a, links)
	workbook := a.tree(main)
	numbers := NewNumbers(isTrue(workbook.first("workbookPr").get("date1904")))
	people := map[string]string{}
	for person := range a.tree(links.ofKind("person")).all("person") {
		people[person.get("id")] = person.get("displayName")
	}
	for entry := range workbook.all("sheet") {
		if out.Full() {
			break
		}
		part, state := links[entry.get("r:id")], entry.get("state")
		s := &sheet{
			drawing: drawing{a, a.relationships(part.target)}, part: part,
			name: entry.get("name"), isHidden: state != "" && state != "visible", looks: looks, numbers: numbers,
		}
		if err := s.write(book, people, out); err != nil {
			return err
		}
	}
	return nil
}

func showDatesAsISO(book *excelize.File) {
	if book.Styles.CellXfs != nil {
		for _, style := range book.Styles.CellXfs.Xf {
			if style.NumFmtID != nil {
				*style.NumFmtID = withISODate(*style.NumFmtID)
			}
		}
	}
	if book.Styles.NumFmts == nil {
		return
	}
	for _, custom := range book.Styles.NumFmts.NumFmt {
		if code := codeWithISODate(custom.FormatCode); code != custom.FormatCode {
			custom.FormatCode, custom.FormatCode16 = code, ""
		}
	}
}

func (s *sheet) write(book *excelize.File, people map[string]string, out *format.Output) error {
	if s.isHidden {
		out.Remark(HiddenSheet)
	} else {
		out.Heading(2, s.name)
	}
	if s.part.kind == "worksheet" {
		s.survey()
		if err := s.writeCells(book, out); err != nil {
			return err
		}
	}
	if s.isHidden {
		return nil
	}
	s.omissions.Report(out)
	s.writeComments(people, out)
	for _, part := range s.links.allOfKind("drawing") {
		if root := s.archive.tree(part); root != nil {
			drawing{s.archive, s.archive.relationships(part)}.shapes(root, out)
		}
	}
	if s.hasObjects {
		out.Paragraph(format.EmbeddedObject)
	}
	return nil
}

func (s *sheet) writeCells(book *excelize.File, out *format.Output) error {
	rows, err := book.Rows(s.name)
	if err != nil {
		return err
	}
	table := format.Table{Out: out}
	for row := 1; rows.Next() && !table.Full(); row++ {
		isHidden := rows.GetRowOpts().Hidden
		cells, err := rows.Columns()
		if err != nil {
			return errors.Join(err, rows.Close())
		}
		if isHidden && slices.ContainsFunc(s.filters, func(filter area) bool { return filter.hasRow(row) }) {
			isHidden = false
			s.omissions.FilteredRows++
		}
		if isHidden {
			s.hiddenRows[row] = true
		}
		for i, text := range cells {
			at := cell{row, i + 1}
			if text != "" && (s.isHidden || isHidden || s.hiddenColumns[at.column]) {
				out.Hide(text)
				s.omissions.HiddenCells++
				cells[i] = ""
				continue
			}
			cells[i] = format.Link(s.withLook(cmp.Or(s.corrected[at], text), at), s.targets[at])
		}
		table.Add(cells)
	}
	table.End()
	return rows.Close()
}

func (s *sheet) writeComments(people map[string]string, out *format.Output) {
	isThreaded := map[string]bool{}
	for comment := range s.archive.tree(s.links.ofKind("threadedComment")).all("threadedComment") {
		isThreaded[comment.get("ref")] = true
		s.writeComment(comment, people[comment.get("personId")], out)
	}
	notes := s.archive.tree(s.links.ofKind("comments"))
	authors := slices.Collect(notes.all("author"))
	for note := range notes.all("comment") {
		if isThreaded[note.get("ref")] { // it repeats the thread for older programs
			continue
		}
		var author string
		if id := note.number("authorId", -1); id >= 0 && id < len(authors) {
			author = authors[id].content()
		}
		s.writeComment(note, author, out)
	}
}

func (s *sheet) writeComment(comment *node, author string, out *format.Output) {
	place, text := comment.get("ref"), comment.child("text").content()
	at := areaOf(place)
	if s.hiddenRows[at.top] || s.hiddenColumns[at.left] {
		out.Hide(text)
		return
	}
	out.Field(format.ByAuthor("Comment on "+place, author), text)
}
