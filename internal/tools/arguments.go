package tools

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"mcp-mail/internal/failure"
)

// accountArgument is shared by the tools that work on one account.
type accountArgument struct {
	Account string `json:"account,omitempty"`
}

var aboutAccount = about{"account": "Needed only with several accounts."}

// messageArguments name one message.
type messageArguments struct {
	accountArgument
	ref
}

// maxTextChars bounds a search term or a folder's name.
const maxTextChars = 1000

func invalid(format string, args ...any) error {
	return failure.New(failure.InvalidArgument, format, args...)
}

// bounded returns an optional number, or its default, within the highest that a setting allows.
func bounded(name string, given *int, fallback, highest int, setting string) (int, error) {
	if given == nil {
		return min(fallback, highest), nil
	}
	if *given < 1 || *given > highest {
		return 0, invalid("%s must be from 1 to %d (%s). Page on for more.", name, highest, setting)
	}
	return *given, nil
}

func (s *Server) limit(given *int, fallback int) (int, error) {
	return bounded("limit", given, fallback, s.settings.MaxResults, "max_results")
}

func (s *Server) maxChars(given *int) (int, error) {
	return bounded("max_chars", given, defaultMaxChars, s.settings.MaxTextLength, "max_text_length")
}

// readArguments fills a struct from arguments as models send them.
func readArguments(raw json.RawMessage, target any) error {
	if !isGiven(raw) {
		raw = json.RawMessage("{}")
	}
	return readValue("", raw, reflect.ValueOf(target).Elem(), nil)
}

func isGiven(raw json.RawMessage) bool {
	return !slices.Contains([]string{"", "null", `""`}, string(bytes.TrimSpace(raw)))
}

func readValue(name string, raw json.RawMessage, target reflect.Value, enum []string) error {
	// A value in a string is read as that value.
	text := string(bytes.TrimSpace(raw))
	wasString := json.Unmarshal(raw, &text) == nil
	word := strings.ToLower(strings.TrimSpace(text))
	switch target.Kind() {
	case reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		if hasOwnRange[name] {
			return readAnyCount(name, word, target.Elem())
		}
		return readValue(name, raw, target.Elem(), enum)
	case reflect.Bool:
		if word != "true" && word != "false" {
			return invalid("%s must be true or false.", name)
		}
		target.SetBool(word == "true")
		return nil
	case reflect.Int:
		n, err := wholeNumber(name, word, 0, math.MaxInt32)
		target.SetInt(n)
		return err
	case reflect.Uint32:
		n, err := wholeNumber(name, word, 1, math.MaxUint32)
		target.SetUint(uint64(n))
		return err
	case reflect.Slice:
		return readList(name, text, target)
	case reflect.Struct:
		return readObject(name, text, target)
	}

	switch {
	case !wasString && strings.ContainsAny(text, "[{"):
		return invalid("%s must be one string.", name)
	case len(enum) > 0 && !slices.Contains(enum, word):
		return invalid("%s must be one of: %s.", name, strings.Join(enum, ", "))
	case len(enum) > 0:
		text = word
	case strings.ContainsAny(text, "\r\n\x00"):
		return invalid("%s holds a line break or NUL. Give it on one line.", name)
	case utf8.RuneCountInString(strings.TrimSuffix(text, "…")) > maxTextChars: // a field that was cut may come back
		return invalid("%s is longer than %d characters. Use a shorter part of it.", name, maxTextChars)
	}
	target.SetString(text)
	return nil
}

// hasOwnRange holds the arguments whose tool checks them, and then names the range that applies.
var hasOwnRange = map[string]bool{"limit": true, "max_chars": true, "page": true}

// readAnyCount leaves the range to the tool, and only keeps the number from overflowing.
func readAnyCount(name, text string, target reflect.Value) error {
	n, isWhole := parseWhole(text)
	if !isWhole {
		return invalid("%s must be a whole number, from 1.", name)
	}
	target.SetInt(int64(min(max(n, math.MinInt32), math.MaxInt32)))
	return nil
}

func wholeNumber(name, text string, lowest, highest int64) (int64, error) {
	n, isWhole := parseWhole(text)
	if !isWhole || n < float64(lowest) || n > float64(highest) {
		return 0, invalid("%s must be a whole number from %d to %d.", name, lowest, highest)
	}
	return int64(n), nil
}

// parseWhole takes 5.0 for 5.
func parseWhole(text string) (n float64, isWhole bool) {
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil && n == math.Trunc(n)
}

func readList(name, text string, target reflect.Value) error {
	var elements []json.RawMessage
	if err := json.Unmarshal([]byte(text), &elements); err != nil {
		return invalid("%s must be an array.", name)
	}
	target.Set(reflect.MakeSlice(target.Type(), len(elements), len(elements)))
	for i, element := range elements {
		if err := readValue(fmt.Sprintf("%s[%d]", name, i), element, target.Index(i), nil); err != nil {
			return err
		}
	}
	return nil
}

func readObject(name, text string, target reflect.Value) error {
	prefix := name + "."
	if name == "" {
		name, prefix = "the arguments", ""
	}
	var members map[string]json.RawMessage
	if err := json.Unmarshal([]byte(text), &members); err != nil {
		return invalid(`%s must be a JSON object, such as {"folder": "INBOX"}.`, name)
	}
	fields := fieldsOf(target.Type())
	known := make([]string, len(fields))
	for i, f := range fields {
		known[i] = f.name
	}
	for _, key := range slices.Sorted(maps.Keys(members)) {
		if !slices.Contains(known, key) {
			names := cmp.Or(strings.Join(known, ", "), "none")
			return invalid("unknown argument %.80q. The known ones are: %s.", prefix+key, names)
		}
	}
	for _, f := range fields {
		raw := members[f.name]
		if !isGiven(raw) && f.optional {
			continue
		}
		if !isGiven(raw) {
			return invalid("%s is required. Take it from an earlier result, such as that of search_messages.", prefix+f.name)
		}
		if err := readValue(prefix+f.name, raw, target.FieldByIndex(f.Index), f.enum()); err != nil {
			return err
		}
	}
	return nil
}
