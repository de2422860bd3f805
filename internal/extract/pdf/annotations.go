package pdf

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"mcp-mail/internal/extract/format"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

type annotation struct {
	handle                references.FPDF_ANNOTATION
	kind                  enums.FPDF_ANNOTATION_SUBTYPE
	hidden                bool
	contents, name, value string
	state                 string // of a check box
}

// widget matches an annotation with its form field, of whose name it has only the last part.
type widget struct{ name, value string }

// annotations returns those of a page that can be read.
func (e *Engine) annotations(page requests.Page) (all []annotation, err error) {
	count, err := e.FPDFPage_GetAnnotCount(&requests.FPDFPage_GetAnnotCount{Page: page})
	if err != nil {
		return nil, err
	}
	for index := range count.Count {
		if found, err := e.annotation(page, index); err == nil { // the list may have a null
			all = append(all, found)
		}
	}
	return all, nil
}

// writeAnnotations adds what was typed onto a page, none of which is in its text.
func (e *Engine) writeAnnotations(page requests.Page, annotations []annotation, out *format.Output) error {
	shown, unticked := map[widget]bool{}, map[string]bool{}
	for _, found := range annotations {
		switch {
		case found.kind == enums.FPDF_ANNOT_SUBTYPE_LINK, found.kind == enums.FPDF_ANNOT_SUBTYPE_POPUP:
		case found.kind == enums.FPDF_ANNOT_SUBTYPE_WIDGET:
			key := widget{found.name, found.value}
			shown[key] = shown[key] || !found.hidden
			unticked[found.name] = unticked[found.name] || cmp.Or(found.state, "Off") == "Off"
		case found.hidden:
			out.Hide(found.contents)
		default:
			out.Field("Note", found.contents)
		}
	}
	if len(shown) == 0 {
		return nil
	}
	return e.readForm(page, shown, unticked, out)
}

func (e *Engine) annotation(page requests.Page, index int) (annotation, error) {
	found, err := e.FPDFPage_GetAnnot(&requests.FPDFPage_GetAnnot{Page: page, Index: index})
	if err != nil {
		return annotation{}, err
	}
	kind, kindErr := e.FPDFAnnot_GetSubtype(&requests.FPDFAnnot_GetSubtype{Annotation: found.Annotation})
	flags, flagsErr := e.FPDFAnnot_GetFlags(&requests.FPDFAnnot_GetFlags{Annotation: found.Annotation})
	if err := errors.Join(kindErr, flagsErr); err != nil {
		return annotation{}, err
	}
	text := func(key string) string {
		entry, err := e.FPDFAnnot_GetStringValue(&requests.FPDFAnnot_GetStringValue{Annotation: found.Annotation, Key: key})
		if err != nil { // it has no such entry
			return ""
		}
		return entry.Value
	}
	hidden := flags.Flags&(enums.FPDF_ANNOT_FLAG_HIDDEN|enums.FPDF_ANNOT_FLAG_NOVIEW) != 0
	return annotation{
		handle: found.Annotation, kind: kind.Subtype, hidden: hidden,
		contents: text("Contents"), name: text("T"), value: text("V"), state: text("AS"),
	}, nil
}

func (e *Engine) readForm(
	page requests.Page, shown map[widget]bool, unticked map[string]bool, out *format.Output,
) error {
	form, err := e.GetForm(&requests.GetForm{Page: page})
	if err != nil {
		return err
	}
	for _, field := range form.Fields {
		name, value := field.Name[strings.LastIndex(field.Name, ".")+1:], strings.Join(field.Values, ", ")
		// PDFium misses a tick whose state has no drawing, as LibreOffice 7.4 writes it.
		isOff, hasState := unticked[name]
		switch {
		case field.Value != nil:
			value = *field.Value
		case field.IsChecked != nil && (*field.IsChecked || hasState && !isOff):
			value = "checked"
		case field.IsChecked != nil:
			value = "not checked"
		}
		if isShown, known := shown[widget{name, value}]; known && !isShown {
			out.Hide(value)
			continue
		}
		out.Field(fmt.Sprintf("Form field “%s”", cmp.Or(field.ToolTip, field.Name)), value)
	}
	return nil
}
