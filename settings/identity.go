package settings

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/language"
)

// Languages is the locale as an Accept-Language, with English last. It is empty if the locale names no language.
func (e Env) Languages() string {
	const most = 4
	var tags []string
	add := func(tag string) {
		if !slices.Contains(tags, tag) && len(tags) < most {
			tags = append(tags, tag)
		}
	}
	for locale := range strings.SplitSeq(e.Get("LANGUAGE")+":"+
		cmp.Or(e.Get("LC_ALL"), e.Get("LC_MESSAGES"), e.Get("LANG")), ":") {
		name, _, _ := strings.Cut(strings.ReplaceAll(locale, "@", "."), ".") // de_DE.UTF-8@euro
		tag, err := language.Parse(name)
		if base, _, _ := tag.Raw(); err == nil && base.String() != "und" {
			add(tag.String())
			add(base.String())
		}
	}
	if len(tags) > 0 && !slices.Contains(tags, "en") {
		tags = append(tags, "en")
	}
	for i := 1; i < len(tags); i++ {
		tags[i] += fmt.Sprintf(";q=0.%d", 10-i)
	}
	return strings.Join(tags, ",")
}

// The contact goes inside the agent string's brackets.
var contactPattern = regexp.MustCompile(`^(https?://|[!-'*-:<-\[\]-~]+@)[!-'*-:<-\[\]-~]+$`)

func contact(target *string) decoder {
	return func(raw json.RawMessage) error {
		err := json.Unmarshal(raw, target)
		*target = strings.TrimSpace(*target)
		if err != nil || len(*target) > 200 || *target != "" && !contactPattern.MatchString(*target) {
			return errors.New("must be an e-mail address or an http or https URL: up to 200 ASCII characters, " +
				"with no spaces, brackets or semicolons")
		}
		return nil
	}
}

// GitHubToken gives the token in the environment and the variable that holds it, whether or not its use is on.
func (e Env) GitHubToken() (token, variable string) {
	for _, variable := range []string{"GH_TOKEN", "GITHUB_TOKEN"} {
		if token := e.Get(variable); token != "" {
			return token, variable
		}
	}
	return "", ""
}
