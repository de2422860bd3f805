package legacy

import (
	"strconv"
	"strings"

	"mcp-mail/internal/extract/binfile"
	"mcp-mail/internal/extract/format"
)

// readLists returns the lists that paragraphs name by their place, from 1. One may be nil.
func readLists(w *wordFile) (lists []*format.List) {
	const lfoBytes, overridesStart, overridesLevel = 16, 0x10, 0x20
	definitions := readListDefinitions(w)
	table := w.table(plfLfo)
	count := min(table.U32(0), len(table)/lfoBytes)
	overrides := table.From(4 + count*lfoBytes)
	for i := range count {
		lfo := table.Slice(4+i*lfoBytes, lfoBytes)
		list, isDefined := definitions[lfo.U32(0)]
		list.Restarts = map[int]int{}
		overrides = overrides.From(4)
		for range lfo.U8(12) {
			start, flags := overrides.U32(0), overrides.U8(4)
			depth := min(flags&0xF, format.ListLevels-1)
			overrides = overrides.From(8)
			if flags&overridesLevel != 0 {
				list.Levels[depth], overrides = readLevel(overrides)
				start = list.Levels[depth].Start
			}
			if flags&overridesStart != 0 {
				list.Restarts[depth] = start
			}
		}
		lists = append(lists, nil)
		if isDefined {
			lists[i] = &list
		}
	}
	return lists
}

func readListDefinitions(w *wordFile) map[int]format.List {
	const lstfBytes, hasOneLevel = 28, 1
	table := w.tables.From(w.tableOffset(plfLst))
	count := min(w.table(plfLst).U16(0), len(table)/lstfBytes)
	levels := table.From(2 + count*lstfBytes)
	definitions := map[int]format.List{}
	for i := range count {
		lstf := table.Slice(2+i*lstfBytes, lstfBytes)
		list := format.List{Counts: new([format.ListLevels]int)}
		for depth := range format.ListLevels {
			if depth == 0 || lstf.U8(26)&hasOneLevel == 0 {
				list.Levels[depth], levels = readLevel(levels)
			}
		}
		definitions[lstf.U32(0)] = list
	}
	return definitions
}

var numberStyles = map[int]string{
	1: "upperRoman", 2: "lowerRoman", 3: "upperLetter", 4: "lowerLetter", 23: "bullet", 255: "none",
}

// readLevel also returns what follows the level.
func readLevel(lvl binfile.Bytes) (format.Level, binfile.Bytes) {
	const lvlfBytes = 28
	text := lvl.From(lvlfBytes + lvl.U8(24) + lvl.U8(25))
	var pattern strings.Builder
	for _, letter := range text.Slice(2, 2*text.U16(0)).UTF16() {
		if letter < format.ListLevels { // stands for the number at that depth
			pattern.WriteString("%" + strconv.Itoa(int(letter)+1))
		} else {
			pattern.WriteRune(letter)
		}
	}
	level := format.Level{Start: lvl.U32(0), Style: numberStyles[lvl.U8(4)], Pattern: pattern.String()}
	return level, text.From(2 + 2*text.U16(0))
}
