package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// By default, Go lets garbage grow as large as all that is in use, so one large attachment would double the process.
// A fixed limit is no cure: once the caches have filled it, the collector runs all the time. So the limit follows
// what is in use.
const (
	leastMemoryLimit = 64 << 20
	leastHeadroom    = 16 << 20
)

// LimitGarbage sets the soft memory limit anew after each collection, unless the user has set one.
func LimitGarbage() {
	if os.Getenv("GOMEMLIMIT") == "" {
		followHeap(struct{}{})
	}
}

func followHeap(struct{}) {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(heap)
	live, withPointers := heap[0].Value.Uint64(), heap[1].Value.Uint64()
	// Only memory with pointers costs a collection time, so only that earns more room for garbage.
	debug.SetMemoryLimit(int64(max(leastMemoryLimit, live+leastHeadroom+withPointers)))
	runtime.AddCleanup(new(*byte), followHeap, struct{}{})
}
