package settings

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// The keys of the Codex files.
const (
	CodexEnabled       = "enabled"
	CodexStandalone    = "standaloneEnabled"
	CodexModel         = "model"
	CodexBaseURL       = "baseUrl"
	CodexClientVersion = "clientVersion"
	CodexContextSize   = "searchContextSize"
	CodexFreshness     = "freshness"
	CodexBatchSize     = "batchSize"

	legacySearchAPI = "searchApi"
	legacyToolName  = "toolName"
)

const MaxCodexBatch = 32

// The values of the two choices, the default first.
var (
	CodexFreshnesses  = []string{"live", "cached", "indexed"}
	CodexContextSizes = []string{"medium", "low", "high"}
)

type valueKind int

const (
	textValue valueKind = iota
	booleanValue
	batchValue
	nameValue
)

// codexKey describes one setting. Values travel as text: "true", "5", "live".
type codexKey struct {
	name, variable, fallback string
	kind                     valueKind
	choices                  []string
}

var codexKeys = []codexKey{
	{name: CodexEnabled, variable: "PI_CODEX_WEB_SEARCH_ENABLED", fallback: "true", kind: booleanValue},
	{name: CodexStandalone, variable: "PI_CODEX_WEB_STANDALONE_ENABLED", fallback: "false", kind: booleanValue},
	{name: CodexModel, variable: "PI_CODEX_WEB_SEARCH_MODEL"},
	{name: CodexBaseURL, variable: "PI_CODEX_WEB_SEARCH_BASE_URL"},
	{name: CodexClientVersion, variable: "PI_CODEX_WEB_SEARCH_CLIENT_VERSION", fallback: "1.0.0"},
	{
		name: CodexContextSize, variable: "PI_CODEX_WEB_SEARCH_CONTEXT_SIZE", fallback: CodexContextSizes[0],
		choices: CodexContextSizes,
	},
	{
		name: CodexFreshness, variable: "PI_CODEX_WEB_SEARCH_FRESHNESS", fallback: CodexFreshnesses[0],
		choices: CodexFreshnesses,
	},
	{name: CodexBatchSize, variable: "PI_CODEX_WEB_SEARCH_BATCH_SIZE", fallback: "5", kind: batchValue},
	{name: legacySearchAPI, variable: "PI_CODEX_WEB_SEARCH_API", choices: []string{"responses", "standalone"}},
	{name: legacyToolName, variable: "PI_CODEX_WEB_SEARCH_TOOL_NAME", kind: nameValue},
}

func findCodexKey(name string) codexKey {
	for _, key := range codexKeys {
		if key.name == name {
			return key
		}
	}
	return codexKey{}
}

// CodexDefault is a key's value when no layer sets it; empty for the model and the base URL.
func CodexDefault(key string) string { return findCodexKey(key).fallback }

func (k codexKey) refusal() error {
	switch {
	case k.kind == booleanValue:
		return errors.New("must be true or false")
	case k.kind == batchValue:
		return fmt.Errorf("must be a whole number from 1 to %d", MaxCodexBatch)
	case k.kind == nameValue:
		return errors.New("must be at most 64 letters, digits or underscores, and not start with a digit")
	case k.choices != nil:
		return errors.New("must be one of " + strings.Join(k.choices, ", "))
	}
	return errors.New("must be text that is not blank")
}

// fromText checks a value as typed, and returns it normalised.
func (k codexKey) fromText(text string) (string, error) {
	text = strings.TrimSpace(text)
	valid := text != ""
	switch {
	case k.kind == booleanValue:
		text = strings.ToLower(text)
		valid = text == "true" || text == "false"
	case k.kind == batchValue:
		size, err := strconv.ParseFloat(text, 64)
		valid = err == nil && size >= 1 && size <= MaxCodexBatch && size == math.Trunc(size)
		text = strconv.Itoa(int(size))
	case k.kind == nameValue:
		const digits, letters = "0123456789", "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
		valid = valid && len(text) <= 64 && strings.Trim(text, letters+digits) == "" && !strings.Contains(digits, text[:1])
	case k.choices != nil:
		valid = slices.Contains(k.choices, text)
	}
	if !valid {
		return "", k.refusal()
	}
	return text, nil
}

func (k codexKey) bare() bool { return k.kind == booleanValue || k.kind == batchValue }

func (k codexKey) fromJSON(raw json.RawMessage) (string, error) {
	if k.bare() {
		text, err := k.fromText(string(raw))
		if err != nil && raw[0] == '"' {
			err = fmt.Errorf("%w, without quotes", err)
		}
		return text, err
	}
	var text string
	if json.Unmarshal(raw, &text) != nil {
		return "", k.refusal()
	}
	return k.fromText(text)
}

func (k codexKey) toJSON(text string) any {
	if k.bare() {
		return json.RawMessage(text)
	}
	return text
}

// checkCodexBaseURL keeps the token from being sent unencrypted.
func checkCodexBaseURL(text string) error {
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || u.User != nil || strings.ContainsAny(text, "?#") {
		return errors.New("must be a URL such as https://chatgpt.com/backend-api, with no password or query")
	}
	address, _ := netip.ParseAddr(u.Hostname())
	loopback := address.IsLoopback() || strings.EqualFold(u.Hostname(), "localhost")
	if u.Scheme != "https" && (u.Scheme != "http" || !loopback) {
		return errors.New("must start with https:// (or http:// on this machine), as it receives your token")
	}
	return nil
}
