package main

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"mcp-mail/internal/fake"
)

// situation is several calls that could get in each other's way. It returns its figure in words.
type situation struct {
	name, budget string
	measure      func(l load, ctx context.Context) (string, error)
}

var situations = []situation{
	{"Ten times the HTML, read to its end page by page", "Linear", load.pagesOfHTML},
	{"Six pages of one PDF, asked at once", "One conversion", load.pagesOfPDF},
	{"`get_message` while `content:` converts files", "Waits only for IMAP", load.readDuringSearch},
	{"A count, once the caches are full", "1.5 times", load.countWithFullCaches},
	{"30 calls that wait for the converter", "Memory does not grow", load.queueOfFiles},
	{"A socket that died silently just after it was used", "Repeated", load.deadSocket},
}

// The UIDs in loadFolder.
const (
	loadFolder   = "Projects/003"
	shortHTML    = 1
	longHTML     = 2
	firstLongPDF = 3
	longPDFs     = 12
	firstCSV     = firstLongPDF + longPDFs
	csvFiles     = 30
)

// loadMailbox is the large one, with some heavy mail.
func (b *bench) loadMailbox() (fake.Mailbox, error) {
	box, err := b.largeMailbox()
	if err != nil || len(box.Folders) < 4 || len(box.Folders[3].Messages) < firstCSV+csvFiles {
		return box, errors.Join(err, errors.New("the situations need a larger mailbox"))
	}
	plant := func(uid int, contentType string, content []byte) {
		const head = "From: load@example.test\r\nContent-Type: %s\r\nContent-Transfer-Encoding: base64\r\n\r\n%s\r\n"
		raw := fmt.Appendf(nil, head, contentType, base64.StdEncoding.EncodeToString(content))
		box.Folders[3].Messages[uid-1].Content = &fake.Content{Raw: raw}
	}
	const paragraph = `<p>The <b>fence</b> by the <a href="https://example.test/gate">north gate</a> needs paint.</p>`
	plant(shortHTML, "text/html", []byte(strings.Repeat(paragraph, 2000)))
	plant(longHTML, "text/html", []byte(strings.Repeat(paragraph, 20_000)))
	for i := range longPDFs {
		plant(firstLongPDF+i, "application/pdf; name=long.pdf", invoicePDF(fmt.Sprint("Report ", i), 300))
	}
	for i := range csvFiles {
		plant(firstCSV+i, "text/csv; name=rows.csv", []byte(strings.Repeat(fmt.Sprintf("%d,twine,2.50\n", i), 400_000)))
	}
	return box, nil
}

// load is the server under test and its mail server.
type load struct {
	variant
	server *fake.Server
}

func (l load) inSession(ctx context.Context, work func(session) error) error {
	return l.with(ctx, []*fake.Server{l.server}, func(s session) error {
		if _, err := s.call(ctx, "list_folders", `{}`); err != nil {
			return err
		}
		return work(s)
	})
}

// atOnce makes some calls of read_attachment side by side.
func atOnce(ctx context.Context, s session, count int, arguments func(i int) string) error {
	var calls errgroup.Group
	for i := range count {
		calls.Go(func() error {
			_, err := s.call(ctx, "read_attachment", arguments(i))
			return err
		})
	}
	return calls.Wait()
}

func (l load) pagesOfHTML(ctx context.Context) (string, error) {
	var used [2]time.Duration
	for i, uid := range []int{shortHTML, longHTML} {
		err := l.inSession(ctx, func(s session) error {
			before := s.processorTime()
			_, _, err := s.follow(ctx, "next_call", "get_message", naming(loadFolder, uid))
			used[i] = s.processorTime() - before
			return err
		})
		if err != nil {
			return "", err
		}
	}
	return ratio(used[1], used[0]) + " times the CPU", nil
}

func (l load) pagesOfPDF(ctx context.Context) (string, error) {
	var used [2]time.Duration
	page := func(i int) string {
		return naming(loadFolder, firstLongPDF, fmt.Sprintf(`"index": 0, "offset": %d`, 20_000*i))
	}
	for i, pages := range []int{1, 6} {
		err := l.inSession(ctx, func(s session) error {
			defer func() { used[i] = s.converterTime() }()
			return atOnce(ctx, s, pages, page)
		})
		if err != nil {
			return "", err
		}
	}
	return ratio(used[1], used[0]) + " times the converter's CPU for one page", nil
}

func (l load) readDuringSearch(ctx context.Context) (string, error) {
	var longest, searchTook time.Duration
	err := l.inSession(ctx, func(s session) error {
		searched, start := make(chan error, 1), time.Now()
		go func() {
			const search = `{"folder": "` + loadFolder + `", "query": "filename:long.pdf content:zeppelin"}`
			_, err := s.call(ctx, "search_messages", search)
			searchTook = time.Since(start)
			searched <- err
		}()
		for uid := 100; len(searched) == 0; uid++ {
			began := time.Now()
			if _, err := s.call(ctx, "get_message", naming("Sent", uid)); err != nil {
				return err
			}
			longest = max(longest, time.Since(began))
		}
		return <-searched
	})
	return fmt.Sprintf("At most %d ms, in a search of %d ms", longest.Milliseconds(), searchTook.Milliseconds()), err
}

func (l load) countWithFullCaches(ctx context.Context) (string, error) {
	var used []time.Duration
	err := l.inSession(ctx, func(s session) error {
		for i := range 12 { // each is a question of its own, which is kept for its next page
			before := s.processorTime()
			_, err := s.call(ctx, "count_messages", fmt.Sprintf(`{"group_by": "sender", "limit": %d}`, 1+i))
			used = append(used, s.processorTime()-before)
			_, fileErr := s.call(ctx, "read_attachment", naming(loadFolder, firstCSV+i, `"index": 0`))
			if err := errors.Join(err, fileErr); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	return ratio((used[10]+used[11])/2, used[0]) + " times the CPU", nil
}

func (l load) queueOfFiles(ctx context.Context) (string, error) {
	var peaks [2]int
	for i, calls := range []int{csvFiles / 3, csvFiles} {
		err := l.inSession(ctx, func(s session) error {
			defer func() { peaks[i] = s.peakMemory() }()
			return atOnce(ctx, s, calls, func(i int) string { return naming(loadFolder, firstCSV+i, `"index": 0`) })
		})
		if err != nil {
			return "", err
		}
	}
	return fmt.Sprintf("%d MiB, against %d MiB for 10 calls", peaks[1], peaks[0]), nil
}

func (l load) deadSocket(ctx context.Context) (figure string, err error) {
	err = l.inSession(ctx, func(s session) error {
		if err := l.server.Inject(fake.Fault{On: ".", Do: "stall"}); err != nil {
			return err
		}
		start, outcome := time.Now(), "Answered"
		if _, err := s.call(ctx, "get_message", naming("INBOX", 100)); err != nil {
			outcome = "Failed"
		}
		figure = fmt.Sprintf("%s after %.0f s", outcome, time.Since(start).Seconds())
		if hasNotStruck := l.server.Heal() != nil; hasNotStruck {
			figure = "Not measured: only the fake can fall silent"
		}
		return nil
	})
	return figure, err
}

func (b *bench) reportLoad(ctx context.Context, chosen []situation) error {
	site, err := b.serveNew(b.loadMailbox)
	defer site.stop()
	if err != nil {
		return err
	}
	l := load{variant{binary: b.Binary, settings: b.Settings}, site.servers[0]}
	fmt.Print("Under load\n\n| Situation | Budget | Measured |\n|---|---|---|\n")
	for _, s := range chosen {
		figure, err := s.measure(l, ctx)
		if err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		fmt.Printf("| %s | %s | %s |\n", s.name, s.budget, figure)
	}
	return nil
}
