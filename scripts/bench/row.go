package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"mcp-mail/internal/fake"
)

// row is a line of the table. What was not measured is zero.
type row struct {
	own, overHTTP, other measurement
	floor                time.Duration
}

// measureRow lets the variants and the floor take turns, so that a busy machine slows them alike.
func (b *bench) measureRow(ctx context.Context, t task, servers []*fake.Server) (r row, err error) {
	// The fake's time for these says nothing of a real server's, and one run gives the counts.
	if t.isSlowOnFake && !b.Dovecot {
		return b.runOnce(ctx, t, servers)
	}
	runs := make([]row, 1+b.Runs)
	for i := range runs {
		if runs[i], err = b.runOnce(ctx, t, servers); err != nil {
			return r, err
		}
	}
	runs = runs[1:] // the first warms the mail server and the PDF engine's code cache
	r.own = median(runs, func(run row) time.Duration { return run.own.took }).own
	r.own.tookAgain = median(runs, func(run row) time.Duration { return run.own.tookAgain }).own.tookAgain
	r.overHTTP = median(runs, func(run row) time.Duration { return run.overHTTP.took }).overHTTP
	r.other = median(runs, func(run row) time.Duration { return run.other.took }).other
	r.floor = median(runs, func(run row) time.Duration { return run.floor }).floor
	return r, nil
}

func (b *bench) runOnce(ctx context.Context, t task, servers []*fake.Server) (r row, err error) {
	r.own, err = t.measure(ctx, variant{binary: b.Binary, settings: b.Settings}, servers)
	if err == nil && b.HTTP {
		r.overHTTP, err = t.measure(ctx, variant{binary: b.Binary, settings: b.Settings, overHTTP: true}, servers)
	}
	if err == nil && b.Against != "" {
		r.other, err = t.measure(ctx, variant{binary: b.Against, settings: b.Settings}, servers)
	}
	if err == nil && b.Dovecot && t.floor != nil {
		r.floor, err = t.floor.time(servers[0])
	}
	return r, err
}

func median(runs []row, took func(row) time.Duration) row {
	slices.SortFunc(runs, func(a, b row) int { return cmp.Compare(took(a), took(b)) })
	return runs[len(runs)/2]
}

// cell is a column's heading, and its value in one row.
type cell struct{ heading, value string }

func (b *bench) cellsOf(t task, r row) []cell {
	m := r.own
	cells := []cell{
		{"Task", t.name + m.caveat},
		{"Round trips", fmt.Sprint(m.RoundTrips)},
		{"Commands", fmt.Sprint(m.commands)},
		{"Openings", fmt.Sprint(m.Openings)},
		{"KB", fmt.Sprint((m.Bytes + 500) / 1000)},
		{"CPU", milliseconds(m.processorTime)},
		{"MiB", fmt.Sprint(m.peakMemory)},
		{"Characters", fmt.Sprint(m.resultChars)},
		{"Time", milliseconds(m.took)},
		{"Again", milliseconds(m.tookAgain)},
	}
	if b.HTTP {
		cells = append(cells, cell{"HTTP", milliseconds(r.overHTTP.took)})
	}
	if b.Dovecot {
		cells = append(cells, cell{"Floor", milliseconds(r.floor)}, cell{"× floor", ratio(m.took, r.floor)})
		cells = append(cells, cell{"Again × floor", ratio(m.tookAgain, r.floor)})
	}
	if b.Against != "" {
		cells = append(cells, cell{"Other", milliseconds(r.other.took)}, cell{"× other", ratio(m.took, r.other.took)})
	}
	return cells
}

func printRow(cells []cell, withHeadings bool) {
	var headings, values []string
	for _, c := range cells {
		headings, values = append(headings, c.heading), append(values, c.value)
	}
	if withHeadings {
		fmt.Println("| " + strings.Join(headings, " | ") + " |")
		fmt.Println("|---|" + strings.Repeat("--:|", len(cells)-1))
	}
	fmt.Println("| " + strings.Join(values, " | ") + " |")
}

func milliseconds(d time.Duration) string {
	if d == 0 {
		return ""
	}
	return fmt.Sprint(d.Milliseconds())
}

func ratio(a, b time.Duration) string {
	if a == 0 || b == 0 {
		return ""
	}
	return fmt.Sprintf("%.1f", a.Seconds()/b.Seconds())
}
