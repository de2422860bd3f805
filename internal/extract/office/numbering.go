package office

import "mcp-mail/internal/extract/format"

// readLists returns a Word document's lists, by id.
func readLists(root *node) map[string]*format.List {
	definitions := map[string]format.List{}
	for definition := range root.all("abstractNum") {
		list := format.List{Counts: new([format.ListLevels]int)}
		definitions[definition.get("abstractNumId")] = withLevels(list, definition)
	}
	lists := map[string]*format.List{}
	for instance := range root.all("num") {
		list, isDefined := definitions[instance.child("abstractNumId").get("val")]
		if !isDefined {
			continue
		}
		list.Restarts = map[int]int{}
		for override := range instance.all("lvlOverride") {
			if start := override.child("startOverride"); start != nil {
				list.Restarts[override.number("ilvl", 0)] = start.number("val", 1)
			}
		}
		lists[instance.get("numId")] = new(withLevels(list, instance))
	}
	return lists
}

func withLevels(list format.List, source *node) format.List {
	for level := range source.all("lvl") {
		if depth := level.number("ilvl", -1); depth >= 0 && depth < format.ListLevels {
			list.Levels[depth] = format.Level{
				Start:   level.child("start").number("val", 1),
				Style:   level.child("numFmt").get("val"),
				Pattern: level.child("lvlText").get("val"),
			}
		}
	}
	return list
}
