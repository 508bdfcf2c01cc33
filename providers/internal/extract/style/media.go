package style

import (
	"strings"

	"forage/providers/internal/extract/dom"
	"forage/providers/internal/lazy"
)

// The visitor has a laptop with its default settings. Sizes are in pixels.
const screenWidth, screenHeight, defaultFontSize = 1366, 768, 16

var (
	visitorFeatures = dom.Words(`all screen hover hover:hover any-hover:hover pointer:fine orientation:landscape
		prefers-color-scheme:light prefers-reduced-motion:no-preference scripting:enabled`)
	sizeFeature = lazy.Regexp(`^(?:([\d.]+\w*)<=?)?(min-|max-)?(?:device-)?(width|height)(:|<|>)=?([\d.]+\w*)$`)
)

func atRuleApplies(keyword, condition string) bool {
	switch keyword {
	case "@media":
		return mediaApplies(condition)
	case "@supports":
		return !strings.HasPrefix(strings.TrimSpace(condition), "not")
	}
	return keyword == "@layer"
}

func mediaApplies(queries string) bool {
	for query := range strings.SplitSeq(strings.ToLower(queries), ",") {
		query, negated := strings.CutPrefix(strings.TrimPrefix(strings.TrimSpace(query), "only "), "not ")
		holds := true
		for feature := range strings.SplitSeq(query, " and") {
			holds = holds && hasFeature(strings.Trim(strings.ReplaceAll(feature, " ", ""), "()"))
		}
		if holds != negated {
			return true
		}
	}
	return false
}

func hasFeature(feature string) bool {
	match := sizeFeature().FindStringSubmatch(feature)
	if match == nil {
		return feature == "" || visitorFeatures()[feature]
	}
	least, prefix, side, sign, limit := match[1], match[2], match[3], match[4], pixels(match[5])
	size := float64(screenWidth)
	if side == "height" {
		size = screenHeight
	}
	if prefix == "min-" || sign == ">" {
		return size >= limit
	}
	return size <= limit && (least == "" || size >= pixels(least))
}
