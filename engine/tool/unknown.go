package tool

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"forage/providers/clean"
)

// aliases are what other tools call our arguments, without case or underscores.
var aliases = map[string]string{
	"find":        "query q search pattern questions text grep keywords section",
	"query":       "q search text question prompt keywords searchquery",
	"queries":     "query q question questions prompt",
	"url":         "uri link href address page",
	"max_bytes":   "limit length maxlength maxchars maxcharacters maxtokens maxsize budget",
	"max_results": "limit count n num numresults results topk",
	"offset":      "start startindex from cursor nextoffset",
	"domains":     "site sites includedomains alloweddomains",
	"recency":     "timerange freshness since days",
	"fresh":       "nocache refresh",
	"outline":     "toc headings",
}

// unknownNote names the arguments that the tool has not asked for, each with the likely one. It may be empty.
func (a *arguments) unknownNote() string {
	const most = 3
	var notes []string
	for _, name := range slices.Sorted(maps.Keys(a.values)) {
		if _, known := a.asked[name]; known || isBlank(a.values[name]) {
			continue
		}
		if len(notes) == most {
			notes = append(notes, "and more")
			break
		}
		note := fmt.Sprintf("%q", clean.Line(name[:min(len(name), 24)]))
		if likely := a.likely(name); likely != "" {
			note += fmt.Sprintf(" (did you mean %q?)", likely)
		}
		notes = append(notes, note)
	}
	if notes == nil {
		return ""
	}
	return "ignored, as this tool has no such argument: " + strings.Join(notes, ", ")
}

// likely finds the argument that an unknown name stands for: one spelled much like it, else one that it is an alias of.
func (a *arguments) likely(unknown string) (likely string) {
	fold := strings.NewReplacer("_", "", "-", "", " ", "")
	unknown = fold.Replace(strings.ToLower(unknown[:min(len(unknown), 64)]))
	nearest := min(len(unknown)/4, 2) + 1
	for _, name := range slices.Sorted(maps.Keys(a.asked)) {
		distance := levenshtein.ComputeDistance(unknown, fold.Replace(name))
		// Of two aliases, prefer the one that the call lacks.
		if slices.Contains(strings.Fields(aliases[name]), unknown) && (likely == "" || isBlank(a.values[name])) {
			distance = 0
		}
		if a.asked[name] && (distance < nearest || distance == 0) {
			likely, nearest = name, distance
		}
	}
	return likely
}
