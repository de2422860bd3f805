package fake

import (
	"cmp"
	"net"
	"sync"
	"sync/atomic"
	"time"
)

// Traffic is what a server has counted since it started.
type Traffic struct {
	Connections int
	RoundTrips  int // with those of TCP and TLS
	Bytes       int // of IMAP, from the server
	Openings    int // of folders
	SearchTime  time.Duration
}

// Since returns the traffic after an earlier reading.
func (t Traffic) Since(earlier Traffic) Traffic {
	return Traffic{
		t.Connections - earlier.Connections, t.RoundTrips - earlier.RoundTrips, t.Bytes - earlier.Bytes,
		t.Openings - earlier.Openings, t.SearchTime - earlier.SearchTime,
	}
}

// Speed makes a server slow. The zero value is a fast one.
type Speed struct {
	Search    time.Duration `yaml:"search"`    // for each message in which a text is sought
	Folder    string        `yaml:"folder"`    // the one whose searches are slow; all by default
	Bandwidth int           `yaml:"bandwidth"` // in bytes a second
}

// SetSpeed holds for the commands that follow.
func (s *Server) SetSpeed(speed Speed) { s.meter.speed.Store(&speed) }

func (m *meter) currentSpeed() Speed { return *cmp.Or(m.speed.Load(), &Speed{}) }

type meter struct {
	mu    sync.Mutex
	total Traffic
	speed atomic.Pointer[Speed]
}

func (m *meter) update(change func(*Traffic)) Traffic {
	m.mu.Lock()
	defer m.mu.Unlock()
	change(&m.total)
	return m.total
}

func (m *meter) read() Traffic  { return m.update(func(*Traffic) {}) }
func (m *meter) addBytes(n int) { m.update(func(t *Traffic) { t.Bytes += n }) }

func (m *meter) addSearchTime(start time.Time) {
	m.update(func(t *Traffic) { t.SearchTime += time.Since(start) })
}

// link is the server's end of a distant connection. It delays what the server
// sends, and counts round trips by cause: whatever a client sends after it was
// given a reply of trip n belongs to trip n+1, as does the reply to that.
type link struct {
	net.Conn
	delay   time.Duration
	in, out *queue
	hungUp  chan struct{} // closed when the client has gone
	resets  atomic.Bool   // end with a TCP reset
	trip    atomic.Int64  // of what was read last
}

func newLink(conn net.Conn, delay time.Duration, meter *meter, work *sync.WaitGroup) *link {
	l := &link{Conn: conn, delay: delay, in: newQueue(), out: newQueue(), hungUp: make(chan struct{})}
	l.trip.Store(int64(meter.read().RoundTrips))
	work.Go(func() {
		defer close(l.hungUp)
		defer l.in.close()
		buffer := make([]byte, 1<<16)
		for {
			n, err := conn.Read(buffer)
			if err != nil {
				return
			}
			_, _ = l.in.push(packet{data: buffer[:n], trip: meter.read().RoundTrips + 1}) // only this goroutine closes it
		}
	})
	work.Go(func() {
		for {
			p, err := l.out.pop()
			if err != nil {
				break
			}
			time.Sleep(time.Until(p.due))
			if bandwidth := meter.currentSpeed().Bandwidth; bandwidth > 0 {
				l.pause(time.Duration(len(p.data)) * time.Second / time.Duration(bandwidth))
			}
			meter.update(func(t *Traffic) { t.RoundTrips = max(t.RoundTrips, p.trip) })
			_, _ = conn.Write(p.data) // the reading side notices a client that has gone
		}
		if socket, ok := conn.(*net.TCPConn); ok && l.resets.Load() {
			_ = socket.SetLinger(0)
		}
		_ = conn.Close()
	})
	return l
}

// pause takes some time, unless the client goes.
func (l *link) pause(d time.Duration) {
	select {
	case <-time.After(d):
	case <-l.hungUp:
	}
}

func (l *link) Read(p []byte) (int, error) {
	n, err := l.in.Read(p)
	l.trip.Store(max(l.trip.Load(), int64(l.in.current.trip)))
	return n, err
}

func (l *link) Write(p []byte) (int, error) {
	return l.out.push(packet{data: p, trip: int(l.trip.Load()), due: time.Now().Add(l.delay)})
}

// Close ends the connection once everything written has been delivered.
func (l *link) Close() error {
	l.out.close()
	return nil
}
