package teatest

import (
	"errors"
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"forage/teatest/fake"
)

func awaitRequests(t testing.TB, service *fake.Service, count int) {
	t.Helper()
	eventually(t, func() error {
		if len(service.Requests()) < count {
			return errors.New(service.Name + " was not asked")
		}
		return nil
	})
}

func searchLine(id any, query string, providers ...string) object {
	return object{"id": id, "name": "search", "arguments": searchFor(query, providers...)}
}

func TestResidentCallsRunConcurrentlyAndCanBeCancelled(t *testing.T) {
	w := newWorld(t)
	w.web.Service("exa").Behave(fake.Stall)
	r := w.resident()
	r.send(searchLine("slow", "a", "exa"))
	r.send(searchLine(2, "b", "brave"))
	if id, result := r.result(); id != 2.0 || result.IsError {
		t.Fatalf("got %v: %+v", id, result)
	}
	r.send(searchLine("slow", "c", "brave"))
	if _, result := r.result(); !strings.Contains(result.text(), "still running") {
		t.Errorf("a repeated id gave %+v", result)
	}
	r.send(object{"id": "never sent", "cancel": true})
	r.send(object{"id": "slow", "cancel": true})
	if id, result := r.result(); id != "slow" || result.text() != "FAILED: [unknown] Cancelled." {
		t.Errorf("got %v: %+v", id, result)
	}
}

func TestResidentReportsProgressThenFinishesAtTheEndOfInput(t *testing.T) {
	w := newWorld(t)
	release := make(chan struct{})
	w.web.Service("exa").Behave(fake.Until(release))
	r := w.resident()
	r.send(searchLine("1", "tides", "brave", "exa"))
	_ = r.stdin.Close()
	for r.next().Update.text() != "Searching: brave ✓ · exa …" {
	}
	close(release)
	_, result := r.result()
	contains(t, result.text(), "## Results from exa (5)")
	if code := r.wait(); code != 0 {
		t.Errorf("exit %d", code)
	}
}

func TestSIGTERMCancelsResidentCalls(t *testing.T) {
	w := newWorld(t)
	w.web.Behave(fake.Stall)
	r := w.resident()
	r.send(searchLine("1", "tides", "exa"))
	awaitRequests(t, w.web.Service("exa"), 1)
	_ = r.command.Process.Signal(syscall.SIGTERM)
	if _, result := r.result(); !strings.Contains(result.text(), "Cancelled") || r.wait() != 0 {
		t.Errorf("got %+v, exit %d", result, r.wait())
	}
}

func TestABadLineGetsAnErrorAndTheProcessGoesOn(t *testing.T) {
	r := newWorld(t).resident()
	for _, c := range []struct {
		line, want string
		id         any
	}{
		{"hello", "not a JSON object", nil},
		{`{"name":"list"}`, `no "id"`, nil},
		{`{"id":"a","name":"search",`, "not a JSON object", "a"},
		{`{"id":"b","name":7}`, `"name" has the wrong type`, "b"},
		{`{"id":"c","name":"nope"}`, "no tool named", "c"},
		{`{"id":"d","arguments":"` + strings.Repeat("x", 20<<20) + `"}`, "1 MiB limit", "d"},
	} {
		r.send(" \r")
		r.send(c.line)
		if id, result := r.result(); id != c.id || !result.IsError || !strings.Contains(result.text(), c.want) {
			t.Errorf("%.40s gave %v: %s", c.line, id, result.text())
		}
	}
	if tools := r.call("list", nil).Tools; len(tools) != 3 {
		t.Errorf("listed %v", tools)
	}
}

func TestTooManyCallsInFlightAreRefused(t *testing.T) {
	w := newWorld(t)
	w.web.Behave(fake.Stall)
	r := w.resident()
	for id := range 257 {
		r.send(searchLine(id, "tides", "exa"))
	}
	if id, result := r.result(); id != 256.0 || result.kind() != "rate_limit" {
		t.Errorf("got %v: %+v", id, result)
	}
}

func TestChangedSettingsApplyFromTheNextCall(t *testing.T) {
	w := newKeylessWorld(t)
	r := w.resident()
	if result := r.call("search", searchFor("tides", "brave")); result.kind() != "auth" {
		t.Errorf("got %+v", result)
	}
	w.write(w.configPath(), fmt.Sprintf(`{"apiKeys":{"brave":%q},"defaults":{"max_results":1}}`,
		w.web.Service("brave").Key()))
	contains(t, r.call("search", searchFor("tides", "brave")).text(), "*1 result via brave*")
}

func TestCallsThatStartTogetherQueueForARateLimit(t *testing.T) {
	w := newWorld(t)
	w.web.Service("brave").Behave(fake.OnePer(time.Second))
	r := w.resident()
	for id := range 3 {
		r.send(searchLine(id, fmt.Sprint("tides ", id), "brave"))
	}
	for range 3 {
		if _, result := r.result(); result.IsError {
			t.Error(result.text())
		}
	}
}
