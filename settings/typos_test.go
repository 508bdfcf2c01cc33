package settings_test

import (
	"strings"
	"testing"

	"forage/settings"
)

func loadFrom(t *testing.T, content string) (settings.Env, settings.Config) {
	t.Helper()
	env := settings.NewEnv([]string{"HOME=" + t.TempDir()})
	putFile(t, env.ConfigPath(), content)
	config, err := env.Load()
	if err != nil {
		t.Fatal(err)
	}
	return env, config
}

func TestAMisplacedOrMisspeltKeyIsNamedWithTheLikelyOne(t *testing.T) {
	const history = ` is not a setting, and has no effect. The likely one is "library.history"`
	for content, want := range map[string]string{
		`{"history":false}`:             `"history"` + history,
		`{"library":{"History":false}}`: `"library.History"` + history,
		`{"Library":{"history":false}}`: `"Library.history"` + history,
		`{"librar":{"histry":false}}`:   `"librar.histry"` + history,
		`{"library":{"enabled":false}}`: `"library.enabled" is not a setting, and has no effect. ` +
			`To keep no history`,
		`{"api_keys":{"brave":"k"}}`:                      `The likely one is "apiKeys"`,
		`{"library":{"history":false,"history":true}}`:    `"library.history" is given twice`,
		`{"library":{"history":false},"library":{}}`:      `"library" is given twice`,
		`{"colour":1,"other":{"a":1},"apiKeys":{"x":""}}`: "",
	} {
		_, config := loadFrom(t, content)
		got := strings.Join(config.Warnings, "\n")
		if !strings.Contains(got, want) || len(config.Warnings) != min(len(want), 1) {
			t.Errorf("%s: got %q, want %q", content, got, want)
		}
	}
}

func TestAMisspeltProviderIsNamedWithTheLikelyOne(t *testing.T) {
	for content, want := range map[string]string{
		`{"apiKeys":{"Brave":"k"}}`: `"apiKeys.Brave" names no provider, and has no effect. ` +
			`The likely one is "brave"`,
		`{"apiKeyCommands":{"brvae":["true"]}}`: `"apiKeyCommands.brvae" names no provider, and has no effect. ` +
			`The likely one is "brave"`,
		`{"baseUrls":{"searx":"http://localhost"}}`:        `The likely one is "searxng"`,
		`{"apiKeys":{"brave":"k","openai":"k","xai":"k"}}`: "",
	} {
		_, config := loadFrom(t, content)
		slips := config.ProviderTypos([]string{"brave", "exa", "searxng"})
		if got := strings.Join(slips, "\n"); !strings.Contains(got, want) || len(slips) != min(len(want), 1) {
			t.Errorf("%s: got %q, want %q", content, got, want)
		}
	}
}

func TestBothHalvesOfARepeatedSectionApplyAndSurviveASave(t *testing.T) {
	env, _ := loadFrom(t, `{"library":{"history":false},"library":{"maxMegabytes":7}}`)
	if err := env.Set(settings.KeyTheme, "dark"); err != nil {
		t.Fatal(err)
	}
	if config, err := env.Load(); err != nil || config.History || config.LibraryMB != 7 || config.Warnings != nil {
		t.Errorf("got %+v, %v", config, err)
	}
}
