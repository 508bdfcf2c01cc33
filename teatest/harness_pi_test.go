package teatest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"forage/teatest/fake"
)

// piProgram is the pinned Pi, which `npm ci` in ui/internal/pi installs.
var piProgram, _ = filepath.Abs("../ui/internal/pi/node_modules/.bin/pi")

var checkNode = sync.OnceValue(func() error {
	out, _ := exec.Command("node", "--version").Output()
	var major, minor int
	_, _ = fmt.Sscanf(string(out), "v%d.%d", &major, &minor)
	if major < 22 || major == 22 && minor < 19 {
		return fmt.Errorf("Pi needs Node 22.19 or later on the PATH, which has %q", bytes.TrimSpace(out))
	}
	return nil
})

// pi is the real Pi, offline, with the extension installed and a model that follows a script.
type pi struct {
	*world
	model *fake.Model
}

// pi sets Pi up in this world.
func (w *world) pi() *pi {
	w.t.Helper()
	if err := checkNode(); err != nil && os.Getenv("CI") != "" {
		w.t.Fatal(err)
	} else if err != nil {
		w.t.Skip(err)
	}
	need(w.t, piProgram)
	p := &pi{world: w, model: fake.NewModel(w.t)}
	w.setenv("PI_OFFLINE=1", "PI_SKIP_VERSION_CHECK=1")
	w.write(filepath.Join(w.agentDir(), "models.json"), p.model.Config())
	w.succeed("pi", "install")
	return p
}

func (p *pi) extensionPath(name string) string {
	return filepath.Join(p.agentDir(), "extensions", name)
}

// piRun is what one run of Pi in JSON mode reported.
type piRun struct {
	// results are in the order that the calls ended.
	results, updates []toolResult
	session          string
	stdout, stderr   string
}

// prompt runs Pi until the model has taken these turns and answered.
func (p *pi) prompt(turns ...fake.Turn) piRun {
	p.t.Helper()
	p.model.Script(turns...)
	return p.start("Look it up.")
}

// start runs Pi in JSON mode with any arguments, and insists that it ends well.
func (p *pi) start(args ...string) piRun {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.t.Context(), 2*waitLimit)
	defer cancel()
	var stdout, stderr strings.Builder
	command := exec.CommandContext(ctx, piProgram,
		slices.Concat([]string{"--mode", "json", "--model", fake.ModelName}, args)...)
	command.Env, command.Dir, command.Stdout, command.Stderr = p.env, p.dir, &stdout, &stderr
	if err := command.Run(); err != nil {
		p.t.Fatalf("pi %q: %v\n%s", args, err, &stderr)
	}
	run := piRun{stdout: stdout.String(), stderr: stderr.String()}
	for line := range strings.Lines(run.stdout) {
		var event struct {
			Type, ID              string
			Result, PartialResult toolResult
			IsError               bool
		}
		_ = json.Unmarshal([]byte(line), &event) // other events use these names for other things
		switch event.Type {
		case "session":
			run.session = event.ID
		case "tool_execution_update":
			run.updates = append(run.updates, event.PartialResult)
		case "tool_execution_end":
			event.Result.IsError = event.IsError
			run.results = append(run.results, event.Result)
		}
	}
	return run
}

// result is the nth tool result, from 0.
func (r piRun) result(n int) toolResult {
	if n >= len(r.results) {
		return toolResult{Details: object{"missing": r.stderr}, IsError: true}
	}
	return r.results[n]
}

// lastRequest is the latest request to the model.
func (p *pi) lastRequest() fake.ModelRequest {
	p.t.Helper()
	requests := p.model.Requests()
	if len(requests) == 0 {
		p.t.Fatal("the model was sent nothing")
	}
	return requests[len(requests)-1]
}

// interactive starts Pi's own screen in tmux, and waits until it takes input.
func (p *pi) interactive(width, height int) *terminal {
	p.t.Helper()
	term := p.terminal(width, height, piProgram, "--model", fake.ModelName)
	term.see("forage.ts")
	return term
}

// submit types a line into Pi's editor and sends it.
func (term *terminal) submit(line string) {
	term.t.Helper()
	term.typeText(line)
	term.see(line)
	term.press("Enter")
}
