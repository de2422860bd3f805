package scenario

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"mcp-mail/internal/fake"
)

// Run plays the scenario up to its first failing step, and then audits the servers.
func (s Scenario) Run(ctx context.Context, stage Stage) error {
	w, err := s.start(ctx, stage)
	var latest answer
	for i := 0; i < len(s.Steps) && err == nil; i++ {
		for _, d := range w.play(ctx, s.Steps[i], &latest) {
			err = errors.Join(err, fmt.Errorf("%s:%d: %s", s.file, d.line, d.text))
		}
	}
	if err = errors.Join(err, w.end()); err != nil {
		return fmt.Errorf("%s\n%w\n%s", s.About, err, w.transcript())
	}
	return nil
}

func (w *world) play(ctx context.Context, step Step, latest *answer) (found []difference) {
	h, err := w.host(step.Account)
	if err != nil {
		return []difference{{step.line, err.Error()}}
	}
	start, traffic, commands := time.Now(), h.Traffic(), len(h.Commands())
	switch {
	case step.Server != nil:
		err = h.change(*step.Server)
	case step.Fault != nil:
		err = h.Inject(*step.Fault)
	case step.Heal:
		err = h.heal()
	case step.Advance != 0:
		time.Sleep(step.Advance) // the clock is virtual
	case step.Speed != nil:
		h.SetSpeed(*step.Speed)
	case step.Call == "resume" && latest.Resume == nil:
		err = errors.New("the last result has no resume_call")
	case step.Call == "resume":
		*latest, err = w.call(ctx, latest.Resume.Tool, latest.Resume.Arguments)
	case step.Call == "finish":
		*latest, err = w.finish(ctx, *latest)
	case step.Call != "next":
		*latest, err = w.call(ctx, step.Call, toJSON(&step.With))
	case latest.Next == nil:
		err = errors.New("the last result has no next_call")
	default:
		*latest, err = w.call(ctx, latest.Next.Tool, latest.Next.Arguments)
	}
	if err != nil {
		return []difference{{step.line, err.Error()}}
	}
	if step.Call != "" {
		found = step.judge(*latest)
	}
	if w.Dovecot { // on a real clock the count depends on timing; the benchmark reports it
		step.Wire.MaxRoundTrips = nil
	}
	for _, text := range step.Wire.judge(h.Traffic().Since(traffic), h.Commands()[commands:], time.Since(start)) {
		found = append(found, difference{step.line, text})
	}
	return found
}

// maxResumes is far more than any scenario needs.
const maxResumes = 30

// finish follows resume_call until there is none.
func (w *world) finish(ctx context.Context, a answer) (_ answer, err error) {
	if a.Resume == nil {
		return a, errors.New("the last result has no resume_call")
	}
	for calls := 0; a.Resume != nil && err == nil; calls++ {
		if calls == maxResumes {
			return a, errors.New("resume_call does not come to an end")
		}
		a, err = w.call(ctx, a.Resume.Tool, a.Resume.Arguments)
	}
	return a, err
}

func (step Step) judge(a answer) []difference {
	switch {
	case step.Error.IsZero() && a.failure != "":
		return []difference{{step.line, "the call failed: " + a.failure}}
	case !step.Error.IsZero() && a.failure == "":
		return []difference{{step.line, "want an error, got " + show(a.Result)}}
	case step.Error.Kind == yaml.ScalarNode && !strings.HasPrefix(a.failure, step.Error.Value+":"):
		return []difference{{step.Error.Line, fmt.Sprintf("want the code %s, got %s", step.Error.Value, a.failure)}}
	case step.Error.Kind == yaml.ScalarNode:
		return nil
	case a.failure != "":
		return compare("error", &step.Error, a.failure)
	case a.file != step.File:
		return []difference{{step.line, fmt.Sprintf("want the file %q, got %.200q", step.File, a.file)}}
	case a.image != step.Image:
		return []difference{{step.line, fmt.Sprintf("want the image %q, got %q", step.Image, a.image)}}
	}
	var result any
	if err := json.Unmarshal(a.Result, &result); err != nil {
		return []difference{{step.line, err.Error()}}
	}
	return append(a.schema.check("result", &step.Expect), compare("result", &step.Expect, result)...)
}

func (wire Wire) judge(traffic fake.Traffic, commands []fake.Command, took time.Duration) (found []string) {
	note := func(fails bool, format string, args ...any) {
		if fails {
			found = append(found, fmt.Sprintf(format, args...))
		}
	}
	note(wire.MaxRoundTrips != nil && traffic.RoundTrips > *wire.MaxRoundTrips, "it took %d round trips",
		traffic.RoundTrips)
	note(wire.MaxBytes != nil && traffic.Bytes > *wire.MaxBytes, "the server sent %d bytes", traffic.Bytes)
	note(wire.MaxOpenings != nil && traffic.Openings > *wire.MaxOpenings, "it opened folders %d times", traffic.Openings)
	note(wire.MaxCommands != nil && len(commands) > *wire.MaxCommands, "it sent %d commands", len(commands))
	searches := countTextSearches(commands)
	note(wire.MaxTextSearches != nil && searches > *wire.MaxTextSearches, "it sent %d text searches", searches)
	note(wire.MinSeconds != nil && took.Seconds() < *wire.MinSeconds, "it took only %s", took)
	note(wire.MaxSeconds != nil && took.Seconds() > *wire.MaxSeconds, "it took %s", took)
	note(wire.Connections != nil && traffic.Connections != *wire.Connections, "it opened %d connections",
		traffic.Connections)
	for i, pattern := range slices.Concat(wire.Sent, wire.Never) {
		matcher, err := regexp.Compile(pattern)
		if err != nil {
			return append(found, err.Error())
		}
		sent := slices.ContainsFunc(commands, func(c fake.Command) bool { return matcher.MatchString(c.Text) })
		wanted := i < len(wire.Sent)
		note(wanted && !sent, "no command matches %q", pattern)
		note(sent && !wanted, "a command matches %q", pattern)
	}
	return found
}

func countTextSearches(commands []fake.Command) (count int) {
	for _, command := range commands {
		if command.SearchesText() {
			count++
		}
	}
	return count
}
