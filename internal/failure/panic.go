package failure

import (
	"fmt"
	"runtime/debug"
)

// Panic is a panic that was caught. A goroutine that works for a call catches its own, and the call's goroutine
// raises it again, so that it costs that call and not the process.
type Panic struct {
	value any
	stack []byte // of the goroutine that panicked first
}

func (p *Panic) Error() string { return fmt.Sprintf("panic: %v\n%s", p.value, p.stack) }

// Catch runs work, and returns its panic, or nil if there was none.
func Catch(work func()) (caught *Panic) {
	defer func() {
		switch value := recover().(type) {
		case nil:
		case *Panic:
			caught = value
		default:
			caught = &Panic{value, debug.Stack()}
		}
	}()
	work()
	return nil
}
