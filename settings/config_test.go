package settings_test

import (
	"strings"
	"testing"

	"forage/settings"
)

func TestABadGeneralSettingIsNamedWithWhatItTakes(t *testing.T) {
	for content, want := range map[string]string{
		`{"library.history":false}`:         `"library": {"history": …}`,
		`{"library":{"history":"no"}}`:      `"library.history" must be true or false`,
		`{"defaults":{"max_results":21}}`:   "from 1 to 20",
		`{"theme":"blue"}`:                  "auto, dark, light",
		`{"allowHosts":["http://a.corp/"]}`: "no scheme or port",
	} {
		codexProject(t, nil)
		putFile(t, settings.Env{}.ConfigPath(), content)
		_, err := (settings.Env{}).Load()
		if err == nil || !strings.Contains(err.Error(), want) ||
			!strings.Contains(err.Error(), (settings.Env{}).ConfigPath()) {
			t.Errorf("%s: got %v, want the path and %q", content, err, want)
		}
	}
}
