package tool

import (
	"fmt"
	"strings"

	"forage/engine"
	"forage/providers/wire"
)

// providersSchema offers the providers usable now, each with its hint.
func providersSchema(setup engine.Setup, method engine.Method) Schema {
	usable := setup.Usable(method)
	hints := []string{"Default: auto. Named ones all run"}
	for _, service := range usable {
		hints = append(hints, service.Name+": "+strings.TrimSuffix(service.Hint(method), "."))
	}
	schema := listSchema(strings.Join(hints, ". "))
	schema.Items.Enum = append([]string{engine.Auto}, engine.Names(usable)...)
	return schema
}

// providers reads the list that says who may see the query, or a lone "provider" in its place. None means auto.
func (a *arguments) providers() []string {
	for _, retired := range []string{"queries", "research", "vertical", "raw"} {
		if a.has(retired) {
			a.fail("%q is not an argument of this tool. Leave it out; make one call for each query or URL.", retired)
		}
	}
	if a.has("provider") && a.has("providers") {
		a.fail(`Give "providers" or "provider", not both.`)
	}
	return append(a.texts("providers"), a.alias("provider")...)
}

type providerDetails struct {
	Name    string    `json:"name"`
	OK      bool      `json:"ok"`
	Ms      int64     `json:"ms"`
	Cached  bool      `json:"cached,omitempty"`
	Kind    wire.Kind `json:"kind,omitempty"`
	Message string    `json:"message,omitempty"`
	Notes   []string  `json:"notes,omitempty"`
}

func callDetails(statuses []engine.Status, warnings []string) Details {
	list := []providerDetails{}
	for _, status := range statuses {
		entry := providerDetails{
			Name: status.Provider, OK: status.OK(), Ms: status.Took.Milliseconds(), Cached: !status.StoredAt.IsZero(),
			Notes: status.Notes,
		}
		if status.Err != nil {
			entry.Kind, entry.Message = status.Err.Kind, status.Err.Message
		}
		list = append(list, entry)
	}
	details := Details{"providers": list}
	if len(warnings) > 0 {
		details["warnings"] = warnings
	}
	return details
}

// overview is the opening of a reply from several providers.
func overview[T any](outcomes engine.Outcomes[T], describe func(T) string) string {
	text := "### Providers Overview:"
	for _, outcome := range outcomes {
		if outcome.OK() {
			text += fmt.Sprintf("\n- **%s**: %s", outcome.Provider, describe(outcome.Value))
		} else {
			text += fmt.Sprintf("\n- **%s**: Failed (%s)", outcome.Provider, outcome.Reason())
		}
	}
	return text
}

// Standing is each provider's state in a few words, for progress and summaries.
func Standing(statuses []engine.Status) string {
	var parts []string
	for _, status := range statuses {
		state := "✓"
		switch {
		case !status.Done:
			state = strings.TrimSuffix(status.Step, "…") + "…"
		case status.Err != nil:
			state = "✗ " + string(status.Err.Kind)
		case !status.StoredAt.IsZero():
			state = "✓ cached"
		}
		parts = append(parts, status.Provider+" "+state)
	}
	return strings.Join(parts, " · ")
}

// status sends one line of progress.
func (c Call) status(text string) {
	c.progress(reply{text: text, summary: text, details: Details{"partial": true}})
}
