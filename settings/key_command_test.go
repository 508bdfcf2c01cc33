package settings

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func configWith(t *testing.T, content string) (Config, error) {
	env := NewEnv([]string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH"), "A_KEY=from-the-variable"})
	if err := os.MkdirAll(filepath.Dir(env.ConfigPath()), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(env.ConfigPath(), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return env.Load()
}

func TestAFailedKeyCommandGivesWayToTheVariable(t *testing.T) {
	for command, want := range map[string]string{
		`["no-such-program-here"]`:      "no-such-program-here, could not be started (executable file not found",
		`["echo SECRET"]`:               "Give each word apart",
		`["op read op://SECRET"]`:       "Give each word apart",
		`["true"]`:                      "exit status 0, but its first line is not a key",
		`["printf", "a\\033[2JSECRET"]`: "not a key",
		`["yes", "SECRET"]`:             "more than the limit of 64 KiB",
	} {
		config, err := configWith(t, `{"apiKeyCommands":{"a":`+command+`}}`)
		key, warning := config.Key(t.Context(), "a", "A_KEY")
		if err != nil || key != "from-the-variable" || !strings.Contains(warning, want) ||
			strings.Contains(warning, "SECRET") {
			t.Errorf("%s: got %q, %q, %v", command, key, warning, err)
		}
	}
}

func TestAKeyCommandIsAListOfWordsAndRanksBelowAStoredKey(t *testing.T) {
	_, err := configWith(t, `{"apiKeyCommands":{"a":"pass show a"}}`)
	if err == nil || !strings.Contains(err.Error(), `["pass", "show", "brave"]`) {
		t.Errorf("got %v", err)
	}
	config, _ := configWith(t, `{"apiKeys":{"a":"stored"},"apiKeyCommands":{"a":["false"]}}`)
	if key, warning := config.Key(t.Context(), "a", "A_KEY"); key != "stored" || warning != "" {
		t.Errorf("got %q, %q", key, warning)
	}
}

func TestCallsThatStartTogetherShareOneRun(t *testing.T) {
	config, _ := configWith(t, `{"apiKeyCommands":{"a":["sh","-c","echo run >> runs; echo the-key"],"b":["sleep","600"]}}`)
	var calls sync.WaitGroup
	for range 5 {
		calls.Go(func() {
			if key, warning := config.Key(t.Context(), "a", "A_KEY"); key != "the-key" {
				t.Errorf("got %q, %q", key, warning)
			}
		})
	}
	calls.Wait()
	if runs, _ := os.ReadFile(filepath.Join(config.env.homeDir(), "runs")); string(runs) != "run\n" {
		t.Errorf("the log is %q", runs)
	}
	ctx, cancel := context.WithTimeout(t.Context(), keyCommandWait/100)
	defer cancel()
	if _, warning := config.Key(ctx, "b", ""); !strings.Contains(warning, "did not finish") {
		t.Errorf("a command that hangs gave %q", warning)
	}
}

func TestLanguages(t *testing.T) {
	for variables, want := range map[string]string{
		"": "", "LANG=C.UTF-8": "", "LANG=POSIX": "", "LANG=x\r\nEvil:1": "", "LANG=en_GB.UTF-8": "en-GB,en;q=0.9",
		"LANG=en_US LC_ALL=de_DE@euro": "de-DE,de;q=0.9,en;q=0.8",
		"LANGUAGE=pt_BR:es LANG=C":     "pt-BR,pt;q=0.9,es;q=0.8,en;q=0.7",
	} {
		if got := NewEnv(strings.Split(variables, " ")).Languages(); got != want {
			t.Errorf("%q gives %q, want %q", variables, got, want)
		}
	}
}
