package tool

import "forage/engine"

// PageText is [View.Show] for the whole page or, with find, for its best passages.
//
// Deprecated: use View.Show.
func PageText(report engine.FetchReport, find string) string {
	text, _, _ := View{Find: find}.Show(report)
	return text
}
