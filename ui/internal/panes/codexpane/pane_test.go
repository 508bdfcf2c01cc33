package codexpane

import (
	"slices"
	"strings"
	"testing"

	"forage/engine"
	"forage/teatest/fake"
	"forage/ui/internal/panetest/hosted"
)

func TestTheBoxSaysWhetherAQuestionFollowsUp(t *testing.T) {
	backend := fake.NewCodex(t)
	host := hosted.New(t, backend.Env()...)
	backend.SignIn(host.Engine.Env().AgentDir())
	p := New(host.Engine, engine.Caller{}, host.Pages)
	loop := host.Run(p, 120, 30)
	loop.Run(p.Show())
	ask := func(question, boxSays string) (sent []string) {
		t.Helper()
		p.box.Focus()
		loop.Type(question)
		loop.See(boxSays)
		loop.Press("enter")
		loop.See("The answer to " + question)
		loop.Until("the answer's end", func() bool { return !p.Busy() })
		requests := backend.Requests(fake.CodexResponses)
		return requests[len(requests)-1].Messages()
	}
	first := ask("tides", "New conversation")
	if second := ask("moons", "Follow-up"); len(second) != 3 || second[0] != first[0] {
		t.Errorf("the follow-up was sent as %q", second)
	}
	loop.Press("ctrl+l")
	if third := ask("winds", "New conversation"); len(third) != 1 || slices.Contains(third, first[0]) {
		t.Errorf("the new conversation was sent as %q", third)
	}

	loop.Press("i")
	loop.Type("half a question")
	loop.Press("esc", "esc", "esc", "esc", "i", "j")
	if !strings.HasPrefix(p.box.Text(), "half a question") {
		t.Errorf("stray keys left %q of a question that was not yet asked", p.box.Text())
	}
}

func TestAnAnswerThatIsStoredBeforeItIsShownIsListedOnce(t *testing.T) {
	backend := fake.NewCodex(t)
	host := hosted.New(t, backend.Env()...)
	backend.SignIn(host.Engine.Env().AgentDir())
	p := New(host.Engine, engine.Caller{}, host.Pages)
	loop := host.Run(p, 120, 30)
	loop.Run(p.Show())
	for _, question := range []string{"tides", "moons"} {
		p.box.Focus()
		loop.Type(question)
		loop.Press("enter")
		loop.See("The answer to " + question)
		loop.Until("the answer's end", func() bool { return !p.Busy() })

		answered := p.thread.entries[0]
		p.thread.entries = []*entry{newEntry(answered.question)} // as if its end were still on its way
		p.thread.takeStored(p.thread.loadStored()().(storedMsg))
		if len(p.thread.entries) != 1 {
			t.Errorf("%q is listed %d times", question, len(p.thread.entries))
		}
		p.thread.entries = []*entry{answered}
	}
}
