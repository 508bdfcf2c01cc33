package teatest

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"forage/teatest/fake"
)

// waitLimit bounds every wait. It is long because it only matters when a test fails.
const waitLimit = 60 * time.Second

var (
	buildDir string
	// The environment and folder before any test changed them, for the Go tools.
	realEnv       = os.Environ()
	packageDir, _ = os.Getwd()
)

func TestMain(m *testing.M) {
	var err error
	buildDir, err = os.MkdirTemp("", "forage-test-")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(buildDir)
	// Tests that run the app in this process must never open a real browser or editor, or find a real home.
	if err := errors.Join(os.Setenv("BROWSER", "true"), os.Setenv("VISUAL", "true"), os.Setenv("HOME", buildDir),
		os.Unsetenv("GLAMOUR_STYLE")); err != nil {
		panic(err)
	}
	m.Run()
}

// raceEnabled says that the tests, and so the binaries that they build, run under the race detector.
var raceEnabled = func() bool {
	info, _ := debug.ReadBuildInfo()
	return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}()

// measures marks a long test that the race detector would distort. CI finds these by name, and runs them without it.
func measures(t *testing.T) {
	if !strings.HasPrefix(t.Name(), "TestMeasure") {
		t.Fatal("its name must start with TestMeasure")
	}
	if raceEnabled || testing.Short() {
		t.Skip("it is long, and measures the program as it is released")
	}
}

// dependOnSources lists every folder of the module. Go's test cache watches what a test opens,
// and cannot see what a build in a subprocess reads.
func dependOnSources() error {
	return filepath.WalkDir(filepath.Dir(packageDir), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		return err
	})
}

// goBuild builds a main package as a release is built, or else with the race detector.
func goBuild(name, pkg string) (string, error) {
	if err := dependOnSources(); err != nil {
		return "", err
	}
	path := filepath.Join(buildDir, name)
	build := exec.Command("go", "build", "-ldflags=-s -w", fmt.Sprint("-race=", raceEnabled), "-o", path, pkg)
	build.Dir = packageDir
	build.Env = append(slices.Clip(realEnv), "CGO_ENABLED=0")
	if raceEnabled {
		build.Env = append(build.Env, "CGO_ENABLED=1")
	}
	if out, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", pkg, err, out)
	}
	return path, nil
}

var buildForage = sync.OnceValues(func() (string, error) { return goBuild("forage", "forage") })

// binary is the path of forage, built on first use.
func binary(t testing.TB) string {
	t.Helper()
	path, err := buildForage()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// need skips a test for want of a real program or file, except in CI, which installs them all.
func need(t testing.TB, programsOrPaths ...string) {
	t.Helper()
	for _, name := range programsOrPaths {
		_, notOnPath := exec.LookPath(name)
		if _, notAFile := os.Stat(name); notOnPath != nil && notAFile != nil {
			if os.Getenv("CI") != "" {
				t.Fatalf("%s is not installed", name)
			}
			t.Skipf("%s is not installed", name)
		}
	}
}

// eventually waits until check returns nil, and fails with its last error.
func eventually(t testing.TB, check func() error) {
	t.Helper()
	for deadline := time.Now().Add(waitLimit); ; time.Sleep(5 * time.Millisecond) {
		err := check()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			t.Fatal(err)
		}
	}
}

func lacking(text string, wants ...string) error {
	for _, want := range wants {
		if !strings.Contains(text, want) {
			return fmt.Errorf("%q is not in:\n%s", want, text)
		}
	}
	return nil
}

func holding(text string, unwanted ...string) error {
	for _, bad := range unwanted {
		if strings.Contains(text, bad) {
			return fmt.Errorf("%q is in:\n%s", bad, text)
		}
	}
	return nil
}

func contains(t testing.TB, text string, wants ...string) {
	t.Helper()
	if err := lacking(text, wants...); err != nil {
		t.Error(err)
	}
}

func excludes(t testing.TB, text string, unwanted ...string) {
	t.Helper()
	if err := holding(text, unwanted...); err != nil {
		t.Error(err)
	}
}

// world is a user with a scratch home, for whom every service is a fake.
type world struct {
	t   testing.TB
	web *fake.Services
	// home holds everything; dir is the working folder, and tmp the temporary one.
	home, dir, tmp string
	// env is the whole environment of a child process. Later entries win.
	env []string
	// proxied says that env has the proxy for public URLs, and started that a lasting forage has been given env.
	proxied, started bool
}

// newWorld gives every provider a key.
func newWorld(t testing.TB) *world {
	w := newKeylessWorld(t)
	w.env = append(w.env, w.web.Env()...)
	return w
}

func newKeylessWorld(t testing.TB) *world {
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	w := &world{t: t, web: fake.Start(t), home: home, dir: filepath.Join(home, "project"), tmp: filepath.Join(home, "tmp")}
	if err := errors.Join(os.Mkdir(w.dir, 0o700), os.Mkdir(w.tmp, 0o700)); err != nil {
		t.Fatal(err)
	}
	w.env = append(w.web.KeylessEnv(), "HOME="+home, "TMPDIR="+w.tmp, "PATH="+os.Getenv("PATH"), "LANG=C.UTF-8",
		"FORAGE_KEYRING=off", "FORAGE_DATA_DIR="+w.dataDir(), "PI_CODING_AGENT_DIR="+w.agentDir(), "BROWSER=true")
	w.failOnDataRace()
	return w
}

// failOnDataRace collects the reports of child processes, whose stderr and exit code a test may never see.
func (w *world) failOnDataRace() {
	reports := filepath.Join(w.t.TempDir(), "race")
	w.setenv("GORACE=atexit_sleep_ms=0 log_path='" + reports + "'")
	w.t.Cleanup(func() {
		paths, _ := filepath.Glob(reports + ".*")
		for _, path := range paths {
			w.t.Error(w.read(path))
		}
	})
}

func (w *world) agentDir() string { return filepath.Join(w.home, ".pi", "agent") }
func (w *world) dataDir() string  { return filepath.Join(w.home, "data") }
func (w *world) configPath() string {
	return filepath.Join(w.agentDir(), "extensions", "pi-search", "config.json")
}

// setenv adds NAME=value entries.
func (w *world) setenv(entries ...string) { w.env = append(w.env, entries...) }

func (w *world) write(path, content string) {
	w.t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		w.t.Fatal(err)
	}
}

func (w *world) read(path string) string {
	w.t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		w.t.Fatal(err)
	}
	return string(content)
}

// command is the built binary, ready to start in this world.
func (w *world) command(args ...string) *exec.Cmd {
	command := exec.Command(binary(w.t), args...)
	command.Env, command.Dir = w.env, w.dir
	return command
}

type output struct {
	stdout, stderr string
	code           int
}

// run runs the binary to its end.
func (w *world) run(args ...string) output { return w.pipe("", args...) }

// pipe is run with something on stdin.
func (w *world) pipe(stdin string, args ...string) output {
	w.t.Helper()
	var stdout, stderr bytes.Buffer
	command := w.command(args...)
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(stdin), &stdout, &stderr
	if err := command.Run(); err != nil && command.ProcessState == nil {
		w.t.Fatal(err)
	}
	return output{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

// succeed is run for a command that must exit 0. It returns stdout.
func (w *world) succeed(args ...string) string {
	w.t.Helper()
	out := w.run(args...)
	if out.code != 0 {
		w.t.Fatalf("forage %q exited %d:\n%s%s", args, out.code, out.stdout, out.stderr)
	}
	return out.stdout
}
