package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// What a process has used is known on Linux only. Elsewhere it is 0.

var highWaterMark = regexp.MustCompile(`VmHWM:\s*(\d+) kB`)

// peakMemory is in MiB. The figure that wait gives would count this process's memory too.
func (s session) peakMemory() int {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.process.Process.Pid))
	match := highWaterMark.FindSubmatch(status)
	if match == nil {
		return 0
	}
	kilobytes, _ := strconv.Atoi(string(match[1])) // the pattern admits only numbers
	return (kilobytes + 512) / 1024
}

func (s session) processorTime() time.Duration {
	return processorTime(fmt.Sprint(s.process.Process.Pid))
}

// converterTime is the processor time of the server's children, running or ended.
func (s session) converterTime() (total time.Duration) {
	const tick, endedChildren = 10 * time.Millisecond, 15 // its place among the fields of stat
	pid := fmt.Sprint(s.process.Process.Pid)
	stat, _ := os.ReadFile("/proc/" + pid + "/stat")
	if fields := strings.Fields(string(stat)); len(fields) > endedChildren+1 {
		var user, system time.Duration
		_, _ = fmt.Sscan(fields[endedChildren]+" "+fields[endedChildren+1], &user, &system)
		total = (user + system) * tick
	}
	for _, children := range ofEachThread(pid, "children") {
		for child := range strings.FieldsSeq(children) {
			total += processorTime(child)
		}
	}
	return total
}

func processorTime(pid string) (total time.Duration) {
	for _, text := range ofEachThread(pid, "schedstat") {
		var nanoseconds time.Duration
		_, _ = fmt.Sscan(text, &nanoseconds) // a thread that has just ended counts as nothing
		total += nanoseconds
	}
	return total
}

func ofEachThread(pid, file string) (texts []string) {
	paths, _ := filepath.Glob("/proc/" + pid + "/task/*/" + file) // the pattern is well-formed
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		texts = append(texts, string(text))
	}
	return texts
}
