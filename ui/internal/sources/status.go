// Package sources shows where text comes from: how each provider is doing, why they failed, a picker
// for which to ask, and what an answer cites.
package sources

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"forage/engine"
	"forage/providers/wire"
	"forage/ui/internal/keymap"
	"forage/ui/internal/pane"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

var failureWords = map[wire.Kind]string{
	wire.Auth: "no access", wire.Quota: "out of quota", wire.RateLimit: "rate limited", wire.Timeout: "too slow",
	wire.Transport: "no connection", wire.NotFound: "not found", wire.Refused: "refused",
}

// Cancelled stands for the failure of a provider that the user stopped.
var Cancelled = wire.AsError(context.Canceled)

// Chips is each provider's state on one line, dropping the detail if that does not fit.
// The provider named current is underlined.
func Chips(statuses []engine.Status, current string, width int) string {
	var full, brief, unanswered []string
	for _, status := range statuses {
		name := status.Provider
		if name == current && len(statuses) > 1 {
			name = theme.Bold.Underline(true).Render(name)
		}
		mark, detail := theme.Accent.Render("✓"), theme.Muted.Render(fmt.Sprintf("%.1fs", status.Took.Seconds()))
		switch {
		case !status.Done:
			mark, detail = theme.Accent.Render(widgets.Spinner()), ""
		case status.Err == Cancelled:
			mark, detail = theme.Muted.Render("–"), theme.Muted.Render("cancelled")
		case status.Err != nil:
			mark, detail = theme.Bad.Render("✗"), theme.Bad.Render(FailureWord(status.Err))
		case status.Stale:
			mark, detail = theme.Warn.Render("!"), theme.Warn.Render("old copy, "+widgets.Age(status.StoredAt))
		case !status.StoredAt.IsZero():
			detail = theme.Muted.Render("cached " + widgets.Age(status.StoredAt))
		}
		brief = append(brief, name+" "+mark)
		full = append(full, strings.TrimSpace(name+" "+mark+" "+detail))
		if !status.OK() || status.Stale {
			unanswered = append(unanswered, name+" "+mark)
		}
	}
	for _, line := range []string{strings.Join(full, "   "), strings.Join(brief, "  ")} {
		if ansi.StringWidth(line) <= width {
			return line
		}
	}
	count := fmt.Sprintf("%d of %d %s", len(statuses)-len(unanswered), len(statuses), theme.Accent.Render("✓"))
	return widgets.Clip(strings.Join(append([]string{count}, unanswered...), "  "), width)
}

// FailureWord is a failure in a word or three.
func FailureWord(failure *wire.Error) string {
	if failure == engine.ErrNoResults {
		return "no results"
	}
	return cmp.Or(failureWords[failure.Kind], "failed")
}

// Failure is the message for a call that gave nothing.
func Failure(title string, err error, statuses []engine.Status, next ...keymap.Binding) widgets.Message {
	failure := wire.AsError(err)
	var reasons []string
	for _, status := range statuses {
		if status.Err != nil && len(statuses) > 1 {
			reasons = append(reasons, status.Provider+": "+status.Err.Message)
		} else if status.Err != nil {
			reasons = append(reasons, status.Err.Message)
		}
	}
	if len(reasons) == 0 {
		reasons = []string{strings.TrimSpace(strings.TrimSuffix(failure.Message, failure.Advice))}
	}
	if failure.Unreachable {
		title = "No connection"
		reasons = []string{"Nothing could be reached. Check your network, VPN or proxy, then try again. " +
			"What you have read before is still in the Library (" + pane.TabKeys[pane.Library].Label() + ").", "", reasons[0]}
	}
	// one site may be out of reach where others are not
	if failure.Advice != "" && (!failure.Unreachable || len(statuses) == 1) {
		reasons = append(reasons, "", failure.Advice)
	}
	return widgets.Message{Title: title, Body: strings.Join(reasons, "\n"), Next: next, Failed: true}
}
