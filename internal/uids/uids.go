// Package uids treats ascending lists of UIDs as sets. No function changes its arguments, so lists can be shared.
package uids

import "slices"

// Contains reports whether a list has a UID.
func Contains(list []uint32, uid uint32) bool {
	_, found := slices.BinarySearch(list, uid)
	return found
}

// Where returns the UIDs that pass a test.
func Where(list []uint32, passes func(uid uint32) bool) (passed []uint32) {
	for _, uid := range list {
		if passes(uid) {
			passed = append(passed, uid)
		}
	}
	return passed
}

// Both returns the UIDs that are in a and in b.
func Both(a, b []uint32) []uint32 { return Where(a, func(uid uint32) bool { return Contains(b, uid) }) }

// Without returns the UIDs of a that are not in b.
func Without(a, b []uint32) []uint32 {
	return Where(a, func(uid uint32) bool { return !Contains(b, uid) })
}

// Union returns the UIDs that are in a or in b.
func Union(a, b []uint32) []uint32 {
	all := slices.Concat(a, b)
	slices.Sort(all)
	return slices.Compact(all)
}

// Highest returns at most count UIDs from the end of a list.
func Highest(list []uint32, count int) []uint32 { return list[max(0, len(list)-count):] }

// Lowest returns at most count UIDs from the start of a list.
func Lowest(list []uint32, count int) []uint32 { return list[:min(len(list), count)] }
