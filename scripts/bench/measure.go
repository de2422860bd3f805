package main

import (
	"context"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"mcp-mail/internal/fake"
)

type measurement struct {
	fake.Traffic      // of the busiest account, but the bytes of all
	commands      int // of the busiest account
	took          time.Duration
	tookAgain     time.Duration // when the process has learnt the mailbox
	processorTime time.Duration // of the server, during the call
	peakMemory    int
	resultChars   int
	caveat        string
}

func (t task) measure(ctx context.Context, v variant, servers []*fake.Server) (m measurement, err error) {
	start := time.Now()
	err = v.with(ctx, servers, func(s session) error {
		if t.tool == "" {
			m.took, m.peakMemory = time.Since(start), s.peakMemory()
			return nil
		}
		for i := 0; i < len(servers) && !t.cold; i++ {
			if _, err := s.call(ctx, "list_folders", fmt.Sprintf(`{"account": "a%d"}`, i)); err != nil {
				return err
			}
		}
		if m, err = t.time(ctx, s, servers); err != nil {
			return err
		}
		again, err := t.time(ctx, s, servers)
		m.tookAgain = again.took
		return err
	})
	return m, err
}

func (t task) time(ctx context.Context, s session, servers []*fake.Server) (m measurement, err error) {
	before, commandsBefore := make([]fake.Traffic, len(servers)), make([]int, len(servers))
	for i, server := range servers {
		before[i], commandsBefore[i] = server.Traffic(), len(server.Commands())
	}
	start, processorAtStart := time.Now(), s.processorTime()
	text, calls, err := s.follow(ctx, "resume_call", t.tool, t.arguments)
	m.took, m.resultChars = time.Since(start), utf8.RuneCountInString(text)
	m.processorTime, m.peakMemory = s.processorTime()-processorAtStart, s.peakMemory()
	for i, server := range servers {
		used := server.Traffic().Since(before[i])
		m.RoundTrips, m.Openings = max(m.RoundTrips, used.RoundTrips), max(m.Openings, used.Openings)
		m.commands = max(m.commands, len(server.Commands())-commandsBefore[i])
		m.Bytes += used.Bytes
	}
	if calls > 1 {
		m.caveat = fmt.Sprintf(" (%d calls)", calls)
	}
	if strings.Contains(text, `"partial":true`) || strings.Contains(text, `"sort_complete":false`) {
		m.caveat = " (says it is incomplete)"
	}
	if err == nil && !strings.Contains(text, t.want) {
		err = fmt.Errorf("the result lacks %s: %.500s", t.want, text)
	}
	return m, err
}
