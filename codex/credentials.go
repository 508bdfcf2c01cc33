package codex

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"forage/providers/clean"
	"forage/providers/wire"
	"forage/settings"
)

// A refresh token works once, so whoever owns it must do the refreshing. forage only ever reads.

const (
	piProvider = "openai-codex"
	signInHint = "In Pi run /login " + piProvider + ", or in a shell `pi auth login " + piProvider + "`."
	// refreshMargin is how long before expiry Pi itself renews a token.
	refreshMargin = 5 * time.Minute
	// Pi may wait 30 s for its lock and 15 s for the new token, and must not be killed before it has saved it.
	refreshTimeout = time.Minute
)

// Source is the owner of a credential.
type Source string

// The sources, in the order that they are tried.
const (
	FromHost Source = "the running Pi"
	FromPi   Source = "Pi"
	FromCLI  Source = "the Codex CLI"
)

// Account is who is signed in. Email and Plan are empty if the token does not tell them.
type Account struct {
	Source      Source
	Email, Plan string
}

// String reads as "a@example.com (plus plan), through Pi".
func (a Account) String() string {
	who := cmp.Or(a.Email, "a ChatGPT account")
	if a.Plan != "" {
		who += " (" + a.Plan + " plan)"
	}
	return who + ", through " + string(a.Source)
}

type credential struct {
	Account
	token, accountID string
	// expires is zero if unknown.
	expires time.Time
	fedRAMP bool
}

// Account tells whose credential a call with this access would use, without renewing it.
func (a Access) Account() (Account, error) {
	found, err := findCredential(a.Config.Environment(), a.Token)
	if err == nil && found.Source == FromCLI && found.expired() {
		err = found.expiredError()
	}
	return found.Account, err
}

// SignInCommand is Pi's own sign-in, which needs the terminal.
func SignInCommand() (*exec.Cmd, error) {
	command := exec.Command("pi", "auth", "login", piProvider)
	if command.Err != nil {
		return nil, wire.Fail(wire.Auth,
			"Signing in is Pi's job, and `pi` is not on the PATH. Install Pi, or sign in with the Codex CLI: `codex login`.")
	}
	return command, nil
}

func findCredential(env settings.Env, hostToken string) (found credential, err error) {
	hostToken = strings.TrimSpace(hostToken)
	if hostToken != "" {
		found = newCredential(FromHost, hostToken, "")
		if found.accountID == "" {
			stored, _ := piCredential(env)
			found.accountID = stored.accountID
		}
	} else {
		found, err = piCredential(env)
		if err == nil && found.token == "" {
			found, err = cliCredential(env)
		}
	}
	switch {
	case err != nil:
		return credential{}, err
	case found.token == "":
		return found, wire.Fail(wire.Auth, "Not signed in to Codex, which needs a ChatGPT subscription. %s", signInHint)
	case found.accountID == "":
		return found, wire.Fail(wire.Auth, "The Codex sign-in from %s has no ChatGPT account id. Sign in again. %s",
			found.Source, signInHint)
	}
	return found, nil
}

func piCredential(env settings.Env) (credential, error) {
	var file struct {
		Entry struct {
			Access, AccountID string
			Expires           float64
		} `json:"openai-codex"`
	}
	err := readAuthFile(filepath.Join(env.AgentDir(), "auth.json"), &file)
	found := newCredential(FromPi, file.Entry.Access, file.Entry.AccountID)
	if file.Entry.Expires > 0 {
		found.expires = time.UnixMilli(int64(file.Entry.Expires))
	}
	return found, err
}

func cliCredential(env settings.Env) (credential, error) {
	var file struct {
		Tokens struct {
			ID        string `json:"id_token"`
			Access    string `json:"access_token"`
			AccountID string `json:"account_id"`
		}
	}
	home := env.ExpandHome(cmp.Or(env.Get("CODEX_HOME"), "~/.codex"))
	err := readAuthFile(filepath.Join(home, "auth.json"), &file)
	found, identity := newCredential(FromCLI, file.Tokens.Access, file.Tokens.AccountID), readClaims(file.Tokens.ID)
	found.Email, found.fedRAMP = cmp.Or(found.Email, clean.Line(identity.Email)), identity.Auth.FedRAMP
	return found, err
}

// readAuthFile tries more than once, because Pi rewrites its file in place and a read can be torn.
func readAuthFile(path string, into any) error {
	for tries := 1; ; tries++ {
		raw, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		if err != nil {
			return wire.Fail(wire.Auth, "Cannot read the Codex sign-in in %s: %v. Check the file's permissions.", path,
				errors.Unwrap(err))
		}
		last := tries == 4
		if decode(raw, into) || last && len(bytes.TrimSpace(raw)) == 0 {
			return nil
		}
		if last {
			return wire.Fail(wire.Auth, "%s is not valid JSON. Mend or remove it, then sign in again. %s", path, signInHint)
		}
		time.Sleep(20 * time.Millisecond)
	}
}

type claims struct {
	Exp     float64
	Email   string
	Profile struct{ Email string } `json:"https://api.openai.com/profile"`
	Auth    struct {
		AccountID string `json:"chatgpt_account_id"`
		Plan      string `json:"chatgpt_plan_type"`
		FedRAMP   bool   `json:"chatgpt_account_is_fedramp"`
	} `json:"https://api.openai.com/auth"`
}

// readClaims checks no signature: the backend does, and we only read our own token.
func readClaims(jwt string) (read claims) {
	if parts := strings.Split(jwt, "."); len(parts) == 3 {
		payload, _ := base64.RawURLEncoding.DecodeString(strings.TrimRight(parts[1], "="))
		decode(payload, &read)
	}
	return read
}

func newCredential(source Source, token, accountID string) credential {
	token = strings.TrimSpace(token)
	wire.Secret(token)
	read := readClaims(token)
	found := credential{
		Account: Account{Source: source, Email: clean.Line(read.Profile.Email), Plan: clean.Line(read.Auth.Plan)},
		token:   token, accountID: cmp.Or(clean.Line(accountID), clean.Line(read.Auth.AccountID)),
	}
	if read.Exp > 0 {
		found.expires = time.Unix(int64(read.Exp), 0)
	}
	return found
}

func (c credential) expired() bool { return !c.expires.IsZero() && time.Now().After(c.expires) }

// needsRefresh leaves the host's token alone: the host has just renewed it if it could.
func (c credential) needsRefresh() bool {
	return c.Source != FromHost && !c.expires.IsZero() && time.Until(c.expires) < refreshMargin
}

func (c credential) expiredError() *wire.Error {
	if c.Source == FromCLI {
		return wire.Fail(wire.Auth, "The Codex CLI's sign-in has run out. "+
			"Run `codex` or `codex login` to renew it, or sign in with Pi: /login %s.", piProvider)
	}
	return wire.Fail(wire.Auth, "The Codex sign-in is no longer valid. %s", signInHint)
}

// refresh asks the credential's owner for its newest one, which may be the same.
func (c credential) refresh(ctx context.Context, env settings.Env) (credential, error) {
	if c.Source == FromCLI {
		return findCredential(env, "")
	}
	stored, _ := piCredential(env)
	if stored.token != c.token && stored.accountID == c.accountID && stored.expires.After(c.expires) &&
		!stored.needsRefresh() {
		return stored, nil
	}
	if c.Source == FromHost {
		return c, nil
	}
	ctx, cancel := context.WithTimeout(ctx, refreshTimeout)
	defer cancel()
	command := exec.CommandContext(ctx, "pi", "auth", "print-bearer-token", "--provider", piProvider)
	command.WaitDelay = time.Second
	printed, err := command.Output()
	words := strings.Fields(string(printed))
	switch {
	case command.Err != nil:
		return c, wire.Fail(wire.Auth, "The Codex sign-in needs renewing, which is Pi's job, and `pi` is not on the PATH. "+
			"Use Codex once in Pi, or run /login %s there.", piProvider)
	case err != nil || len(words) == 0:
		return c, wire.Fail(wire.Auth,
			"Pi could not renew the Codex sign-in. Check your network connection, or sign in again. %s", signInHint)
	}
	newer := newCredential(FromPi, words[len(words)-1], "")
	stored, _ = piCredential(env)
	if stored.token == newer.token {
		newer = stored
	}
	newer.accountID = cmp.Or(newer.accountID, c.accountID)
	return newer, nil
}

func (c credential) header() http.Header {
	header := http.Header{
		"Authorization": {"Bearer " + c.token}, "Chatgpt-Account-Id": {c.accountID},
		"Originator": {"pi"}, "Accept": {"application/json"},
	}
	if c.Source == FromCLI {
		header.Set("Originator", "forage")
	}
	if c.fedRAMP {
		header.Set("X-OpenAI-Fedramp", "true")
	}
	return header
}
