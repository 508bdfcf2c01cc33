package settings

import (
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"forage/settings/internal/jsonfile"
)

// typos describes the keys that are repeated, resemble a known one, or may be meant to turn history off.
// Other unknown keys may be another program's, and are ignored.
func typos(object jsonfile.Object, duplicates []string, fields []field) (found []string) {
	for _, key := range duplicates {
		found = append(found, fmt.Sprintf("%q is given twice. Where they disagree the later one applies; keep only one.",
			key))
	}
	known := make([]string, len(fields))
	for i, field := range fields {
		known[i] = field.key
	}
	for _, key := range unknownKeys(object, known) {
		if likely := likelyKey(key, known); likely != "" {
			found = append(found, fmt.Sprintf("%q is not a setting, and has no effect. The likely one is %s.", key,
				spell(likely)))
		} else if strings.HasPrefix(key, "library.") {
			found = append(found, fmt.Sprintf("%q is not a setting, and has no effect. To keep no history, the key is %s.", key,
				spell(KeyHistory)))
		}
	}
	return found
}

// ProviderTypos describes the keys, commands and URLs that are filed under a near miss of one of the providers' names.
// Other unknown names may be another program's, and are ignored.
func (c Config) ProviderTypos(providers []string) (found []string) {
	check := func(table string, names iter.Seq[string]) {
		for _, name := range slices.Sorted(names) {
			if slices.Contains(providers, name) {
				continue
			}
			distance := func(provider string) int {
				return levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(provider))
			}
			likely := slices.MinFunc(providers, func(a, b string) int { return distance(a) - distance(b) })
			if distance(likely) <= min((len(name)-1)/2, 2) {
				found = append(found, fmt.Sprintf("%s: %q names no provider, and has no effect. The likely one is %q.",
					c.env.ShortPath(c.env.ConfigPath()), table+"."+name, likely))
			}
		}
	}
	check(keyAPIKeys, maps.Keys(c.apiKeys))
	check(keyCommandTable, maps.Keys(c.keyCommands))
	check(keyBaseURLs, maps.Keys(c.baseURLs))
	return found
}

// unknownKeys gives dotted paths, stepping once into each object that is not itself a setting.
func unknownKeys(object jsonfile.Object, known []string) (unknown []string) {
	for _, key := range slices.Sorted(maps.Keys(object)) {
		var child jsonfile.Object
		if slices.Contains(known, key) {
			continue
		}
		if json.Unmarshal(object[key], &child) != nil || likelyKey(key, known) != "" {
			unknown = append(unknown, key)
			continue
		}
		for _, inner := range slices.Sorted(maps.Keys(child)) {
			if path := key + "." + inner; !slices.Contains(known, path) {
				unknown = append(unknown, path)
			}
		}
	}
	return unknown
}

// likelyKey finds the known key whose last part is nearest, whatever its case and punctuation and wherever it was put.
func likelyKey(key string, known []string) (likely string) {
	name := func(path string) string {
		return strings.NewReplacer("_", "", "-", "", " ", "").Replace(strings.ToLower(path[strings.LastIndex(path, ".")+1:]))
	}
	nearest := min(len(name(key))/3, 2) + 1
	for _, candidate := range known {
		if distance := levenshtein.ComputeDistance(name(key), name(candidate)); distance < nearest {
			likely, nearest = candidate, distance
		}
	}
	return likely
}

func spell(key string) string {
	if outer, inner, nested := strings.Cut(key, "."); nested {
		return fmt.Sprintf("%q, written %q: {%q: …}", key, outer, inner)
	}
	return fmt.Sprintf("%q", key)
}
