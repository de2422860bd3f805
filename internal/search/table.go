package search

import (
	"iter"
	"maps"
)

// Table holds a value for some messages, by folder name and UID.
type Table[T any] map[string]map[uint32]T

// Has reports whether the table has a value for a message.
func (t Table[T]) Has(folder string, uid uint32) bool {
	_, found := t[folder][uid]
	return found
}

// Put sets the value for a message.
func (t Table[T]) Put(folder string, uid uint32, value T) {
	if t[folder] == nil {
		t[folder] = map[uint32]T{}
	}
	t[folder][uid] = value
}

// of returns the values that the table has for the messages of a set.
func (t Table[T]) of(set Set) iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, in := range set {
			for _, uid := range in.UIDs {
				value, found := t[in.Folder.Name][uid]
				if found && !yield(value) {
					return
				}
			}
		}
	}
}

// lacking returns the messages of a set that the table has no value for.
func (t Table[T]) lacking(set Set) Set {
	return set.Where(func(folder string, uid uint32) bool { return !t.Has(folder, uid) })
}

// add takes over the values of another table, which must not be used any more.
func (t Table[T]) add(more Table[T]) {
	for folder, byUID := range more {
		if t[folder] == nil {
			t[folder] = byUID
		} else {
			maps.Copy(t[folder], byUID)
		}
	}
}

func (t Table[T]) forget(folder string) { delete(t, folder) }

func (t Table[T]) count() (count int) {
	for _, byUID := range t {
		count += len(byUID)
	}
	return count
}

func (t Table[T]) bytes() int {
	type sized interface{ Bytes() int }
	bytes := t.count() * bytesPerRow
	if _, isSized := any(*new(T)).(sized); !isSized {
		return bytes
	}
	for _, byUID := range t {
		for _, value := range byUID {
			bytes += any(value).(sized).Bytes()
		}
	}
	return bytes
}
