package passages

import (
	"slices"
	"strings"
)

var (
	definingWords = strings.Fields("def class func function fn struct interface enum trait")
	httpMethods   = strings.Fields("GET POST PUT PATCH DELETE HEAD OPTIONS")
)

// checkLiterals doubts a match in a file that has the words of what was asked for, but not the thing itself:
// status=500, def parse, or DELETE /users.
func (r *Ranking) checkLiterals() {
	if len(r.Hits) == 0 || r.documents[r.Hits[0].Source].File() == nil {
		return
	}
	best := r.Hits[0]
	d := r.documents[best.Source]
	var path []string
	if d.entryOf(best.unit) != nil {
		path = d.Contents().Locate(best.Start).Path
	}
	fields := strings.Fields(r.query.text)
	for i, field := range fields[:min(len(fields), maxNames)] {
		field = bare(field)
		var isThere bool
		switch {
		case i == 1 && d.hasEntries() && slices.Contains(definingWords, fields[0]) && !strings.HasPrefix(field, "("):
			field, isThere = fields[0]+" "+field, r.isNamed(best)
		case i > 0 && path != nil && slices.Contains(httpMethods, fields[i-1]) && strings.HasPrefix(field, "/"):
			isThere = slices.Contains(path, strings.ToLower(fields[i-1])) && isRouteOf(field, path)
			field = fields[i-1] + " " + field
		case !d.File().IsCode() && strings.Contains(strings.Trim(field, "="), "="):
		default:
			continue
		}
		if !isThere && !strings.Contains(field, "`") && !d.hasInAnyCase(field) {
			r.Unwritten, r.Weak = append(r.Unwritten, field), true
		}
	}
}

// isNamed reports a hit in a definition or a value that the query names, at least in part.
func (r *Ranking) isNamed(hit Hit) bool {
	return r.documents[hit.Source].sections[hit.unit.section].nameShare > 0
}

// isRouteOf reports that one of the keys spells a route, with anything in place of its {parameters}.
func isRouteOf(route string, keys []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool {
		return slices.EqualFunc(strings.Split(key, "/"), strings.Split(route, "/"), func(own, asked string) bool {
			return own == asked || strings.HasPrefix(own, "{")
		})
	})
}
