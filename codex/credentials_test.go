package codex

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"forage/providers/wire"
	"forage/settings"
	"forage/teatest/fake"
)

func tokenFor(life time.Duration) string {
	return fake.CodexToken(fake.CodexAccountID, time.Now().Add(life))
}

func (r *rig) write(dir, name, content string) string {
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
		r.t.Fatal(err)
	}
	return path
}

func (r *rig) piFile(content string) string {
	return r.write(settings.Env{}.AgentDir(), "auth.json", content)
}

func piEntry(token string, life time.Duration) string {
	return fmt.Sprintf(`{"openai-codex":{"type":"oauth","access":%q,"refresh":"once","expires":%d}}`, token,
		time.Now().Add(life).UnixMilli())
}

func (r *rig) cliFile(token string) {
	r.write(os.Getenv("CODEX_HOME"), "auth.json",
		fmt.Sprintf(`{"OPENAI_API_KEY":null,"tokens":{"access_token":%q,"account_id":%q}}`, token, fake.CodexAccountID))
}

// standInPi puts a pi on the PATH that runs script. The result lists the arguments of each run.
func (r *rig) standInPi(script string) (runs func() string) {
	log := filepath.Join(r.t.TempDir(), "runs")
	r.write(os.Getenv("PATH"), "pi", "#!/bin/sh\necho \"$*\" >>'"+log+"'\n"+script+"\n")
	return func() string {
		raw, _ := os.ReadFile(log)
		return string(raw)
	}
}

const oneRenewal = "auth print-bearer-token --provider openai-codex\n"

func TestCredentialOrderIsHostThenPiThenCodexCLI(t *testing.T) {
	r := newRig(t)
	host, cli := tokenFor(time.Hour), tokenFor(2*time.Hour)
	r.Accept(host, r.Token, cli)
	r.cliFile(cli)
	expect := func(token, originator string, source Source) {
		t.Helper()
		if _, err := r.ask(); err != nil {
			t.Fatal(err)
		}
		header := r.last(fake.CodexResponses).Header
		account, _ := Access{Token: r.access.Token}.Account()
		if header.Get("Authorization") != "Bearer "+token || header.Get("Originator") != originator ||
			account != (Account{source, "user@example.com", "plus"}) {
			t.Errorf("%v sent %v", account, header)
		}
	}
	r.access.Token = host
	expect(host, "pi", FromHost)
	r.access.Token = ""
	expect(r.Token, "pi", FromPi)
	r.piFile(`{"openai":{"type":"oauth","access":"for-another-host"}}`)
	expect(cli, "forage", FromCLI)
}

func TestUnusableSignInSaysHowToSignIn(t *testing.T) {
	for content, want := range map[string]string{
		`{}`:                             "Not signed in",
		``:                               "Not signed in",
		`{"openai-codex":`:               "not valid JSON",
		piEntry("opaque", time.Hour):     "no ChatGPT account id",
		piEntry(tokenFor(0), -time.Hour): "not on the PATH",
	} {
		r := newRig(t)
		r.piFile(content)
		r.write(os.Getenv("CODEX_HOME"), "auth.json", `{"OPENAI_API_KEY":"sk-no-subscription"}`)
		_, err := r.ask()
		wantFailure(t, err, wire.Auth, want, "/login openai-codex")
		if len(r.Requests(fake.CodexResponses)) > 0 {
			t.Errorf("%s: a request was sent", content)
		}
	}
}

func TestPiRenewsADueTokenAndWeNeverWriteIt(t *testing.T) {
	r := newRig(t)
	content := piEntry(tokenFor(time.Minute), time.Minute)
	path, runs := r.piFile(content), r.standInPi("echo "+r.Token)
	_, err := r.ask()
	after, _ := os.ReadFile(path)
	if err != nil || runs() != oneRenewal || string(after) != content || len(r.Requests(fake.CodexResponses)) != 1 {
		t.Errorf("%v; pi ran as %q; the file holds %s", err, runs(), after)
	}
}

func TestFailedRenewalMattersOnlyOnceTheTokenHasExpired(t *testing.T) {
	r := newRig(t)
	r.standInPi("exit 1")
	r.piFile(piEntry(r.Token, time.Minute))
	if _, err := r.ask(); err != nil {
		t.Error(err)
	}
	r.piFile(piEntry(r.Token, -time.Minute))
	_, err := r.ask()
	wantFailure(t, err, wire.Auth, "Pi could not renew", "/login openai-codex")
}

func TestABatchThatDraws401sAsksPiOnce(t *testing.T) {
	r := newRig(t)
	newer := tokenFor(48 * time.Hour)
	r.Accept(newer)
	runs, conn := r.standInPi("echo "+newer), r.conn()
	var batch sync.WaitGroup
	for range 8 {
		batch.Go(func() {
			if _, err := conn.Continue(t.Context(), Conversation{}, "q", usual, func(Progress) {}); err != nil {
				t.Error(err)
			}
		})
	}
	batch.Wait()
	if runs() != oneRenewal {
		t.Errorf("pi ran as %q", runs())
	}
}

func Test401IsNotRetriedWithTheSameToken(t *testing.T) {
	r := newRig(t)
	r.Accept()
	runs := r.standInPi("echo " + r.Token)
	for tries, hostToken := range []string{r.Token, ""} {
		r.access.Token = hostToken
		_, err := r.ask()
		wantFailure(t, err, wire.Auth, "HTTP 401", "/login openai-codex", "!"+r.Token)
		if len(r.Requests(fake.CodexResponses)) != tries+1 || runs() != strings.Repeat(oneRenewal, tries) {
			t.Errorf("%d requests; pi ran as %q", len(r.Requests(fake.CodexResponses)), runs())
		}
	}
}

func TestCodexCLITokenIsOnlyReRead(t *testing.T) {
	r := newRig(t)
	runs := r.standInPi("exit 1")
	r.piFile("{}")
	r.cliFile(tokenFor(time.Hour))
	conn := r.conn()
	r.cliFile(r.Token)
	if _, err := conn.Continue(t.Context(), Conversation{}, "q", usual, func(Progress) {}); err != nil {
		t.Error(err)
	}
	r.cliFile(tokenFor(-time.Hour))
	_, err := r.ask()
	wantFailure(t, err, wire.Auth, "codex login")
	if runs() != "" {
		t.Errorf("pi ran as %q", runs())
	}
}
