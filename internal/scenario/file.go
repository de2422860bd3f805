// Package scenario runs the YAML cases under scenarios/: the production server
// between a real MCP client and the fake. Every run ends with the read-only audit,
// and no case can switch that off. docs/scenarios.md describes the language.
package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.yaml.in/yaml/v4"

	"mcp-mail/internal/fake"
)

// Scenario is one case.
type Scenario struct {
	About        string            `yaml:"about"`
	Fixture      string            `yaml:"fixture"`
	Profiles     []string          `yaml:"profiles"`
	Quirks       []fake.Quirk      `yaml:"quirks"`
	Refuses      map[string]string `yaml:"refuses"`
	Capabilities string            `yaml:"capabilities"`
	Certificate  string            `yaml:"certificate"`
	Now          time.Time         `yaml:"now"` // on the virtual clock
	Settings     Settings          `yaml:"settings"`
	Accounts     []Account         `yaml:"accounts"`
	Steps        []Step            `yaml:"steps"`

	file string
}

// Settings go into the configuration file as they are.
type Settings map[string]any

// Account is a configured account, with a server of its own.
type Account struct {
	Name      string   `yaml:"name"`
	Fixture   string   `yaml:"fixture"`
	Folders   []string `yaml:"folders"`
	Link      string   `yaml:"link"`
	Addresses []string `yaml:"addresses"`
	Search    string   `yaml:"search"`
	Token     bool     `yaml:"token"`        // sign in with token_command
	Wrong     bool     `yaml:"wrong_secret"` // which the server refuses
	Down      bool     `yaml:"down"`         // nothing listens
}

// Step is a tool call with what it must give, or one thing that happens between calls.
type Step struct {
	Call   string    `yaml:"call"`
	With   yaml.Node `yaml:"with"`
	Expect yaml.Node `yaml:"expect"`
	Error  yaml.Node `yaml:"error"`
	Image  string    `yaml:"image"`
	File   File      `yaml:"file"`
	Wire   Wire      `yaml:"wire"`

	Server  *fake.Change  `yaml:"server"`
	Fault   *fake.Fault   `yaml:"fault"`
	Speed   *fake.Speed   `yaml:"speed"`
	Heal    bool          `yaml:"heal"`
	Advance time.Duration `yaml:"advance"`

	// Account says whose server a change, a fault or Wire is about. The first by default.
	Account string `yaml:"account"`

	line int
}

// File is the embedded resource that a result must have.
type File struct {
	URI  string `yaml:"uri"`
	Type string `yaml:"type"`
	Text string `yaml:"text"`
}

// Wire is what a step may cost, and what it sends. Commands are matched by regular expressions.
type Wire struct {
	MaxRoundTrips   *int     `yaml:"max_round_trips"`
	MaxBytes        *int     `yaml:"max_bytes"`
	MaxOpenings     *int     `yaml:"max_openings"`
	MaxCommands     *int     `yaml:"max_commands"`
	MaxTextSearches *int     `yaml:"max_text_searches"` // SEARCH commands with a TEXT or BODY key
	MinSeconds      *float64 `yaml:"min_seconds"`
	MaxSeconds      *float64 `yaml:"max_seconds"` // on the virtual clock
	Connections     *int     `yaml:"connections"`
	Sent            []string `yaml:"sent"`
	Never           []string `yaml:"never"`
}

// Parse reads a case. An unknown key is an error, so that a typing mistake cannot drop a check.
func Parse(file string, text []byte) (Scenario, error) {
	s := Scenario{file: file}
	var places struct{ Steps []yaml.Node }
	if err := cmp.Or(yaml.Load(text, &s, yaml.WithKnownFields()), yaml.Load(text, &places)); err != nil {
		return s, fmt.Errorf("%s: %w", file, err)
	}
	if s.About == "" || !slices.ContainsFunc(s.Steps, func(step Step) bool { return step.Call != "" }) {
		return s, fmt.Errorf("%s: a scenario needs `about` and at least one call", file)
	}
	for i := range s.Steps {
		s.Steps[i].line = places.Steps[i].Line
		if err := s.Steps[i].validate(); err != nil {
			return s, fmt.Errorf("%s:%d: %w", file, s.Steps[i].line, err)
		}
	}
	if s.Profiles == nil {
		s.Profiles = fake.ProfileNames()
	} else if len(s.Profiles) == 0 {
		return s, fmt.Errorf("%s: with no profiles, nothing would run", file)
	}
	return s, nil
}

func (s Step) validate() error {
	switch {
	case countTrue(s.Call != "", s.Server != nil, s.Fault != nil, s.Speed != nil, s.Heal, s.Advance != 0) != 1:
		return errors.New("a step has exactly one of call, server, fault, speed, heal and advance")
	case s.Call != "" && countTrue(!s.Expect.IsZero(), !s.Error.IsZero()) != 1:
		return errors.New("a call has exactly one of expect and error")
	case s.Call == "" && countTrue(!s.With.IsZero(), !s.Expect.IsZero(), !s.Error.IsZero(), s.Image != "",
		s.File != File{}) > 0:
		return errors.New("with, expect, error, image and file belong to a call")
	}
	return nil
}

func countTrue(conditions ...bool) int {
	return len(slices.DeleteFunc(conditions, func(holds bool) bool { return !holds }))
}

// NeedsVirtualClock reports whether time or round trips matter, so that the case must run under testing/synctest.
func (s Scenario) NeedsVirtualClock() bool {
	return !s.Now.IsZero() || slices.ContainsFunc(s.Steps, func(step Step) bool {
		return step.Advance != 0 || step.Speed != nil || step.Wire.MinSeconds != nil ||
			step.Wire.MaxRoundTrips != nil || step.Wire.MaxSeconds != nil || step.Fault != nil && step.Fault.Do != "reset"
	})
}

// NeedsFake reports whether the case asks for something that a real Dovecot cannot be made to do.
func (s Scenario) NeedsFake() bool {
	return !slices.Contains(s.Profiles, "dovecot") || s.Quirks != nil || s.Refuses != nil || s.Capabilities != "" ||
		s.Certificate != "" || !s.Now.IsZero() ||
		slices.ContainsFunc(s.Steps, func(step Step) bool {
			return step.Fault != nil || step.Speed != nil || step.Advance != 0 || step.Wire.MaxSeconds != nil
		})
}
