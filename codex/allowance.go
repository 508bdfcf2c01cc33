package codex

import (
	"fmt"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"

	"forage/providers/clean"
)

// Allowance is what is left of the plan, from an answer's headers. The zero value means unknown.
type Allowance struct {
	windows []allowanceWindow
	credits string
}

type allowanceWindow struct {
	usedPercent float64
	length      time.Duration
	resets      time.Time
}

func readAllowance(header http.Header) (allowance Allowance) {
	number := func(name string) float64 {
		if value, err := strconv.ParseFloat(header.Get("X-Codex-"+name), 64); err == nil && value > 0 && value < 1e11 {
			return value
		}
		return 0
	}
	for _, name := range []string{"Primary", "Secondary"} {
		window := allowanceWindow{
			usedPercent: min(number(name+"-Used-Percent"), 100),
			length:      time.Duration(number(name+"-Window-Minutes")) * time.Minute,
		}
		if at := number(name + "-Reset-At"); at > 0 {
			window.resets = time.Unix(int64(at), 0)
		}
		if window != (allowanceWindow{}) {
			allowance.windows = append(allowance.windows, window)
		}
	}
	if strings.EqualFold(header.Get("X-Codex-Credits-Unlimited"), "true") {
		allowance.credits = "unlimited"
	} else if strings.EqualFold(header.Get("X-Codex-Credits-Has-Credits"), "true") {
		allowance.credits = clean.Cut(clean.Line(header.Get("X-Codex-Credits-Balance")), 12)
	}
	return allowance
}

// String reads as "5h 88% left · 7d 60% left · 120 credits", or is empty.
func (a Allowance) String() string {
	var parts []string
	for _, window := range a.windows {
		part := fmt.Sprintf("%.0f%% left", math.Floor(100-window.usedPercent))
		if window.length > 0 {
			part = formatDuration(window.length) + " " + part
		}
		parts = append(parts, part)
	}
	if a.credits != "" {
		parts = append(parts, a.credits+" credits")
	}
	return strings.Join(parts, " · ")
}

// exhaustedUntil is when the last used-up window resets, or zero.
func (a Allowance) exhaustedUntil() (until time.Time) {
	for _, window := range a.windows {
		if window.usedPercent >= 100 && window.resets.After(until) {
			until = window.resets
		}
	}
	return until
}

// formatDuration writes a length of time in its two largest units: 45s, 1h 30m, 7d.
func formatDuration(length time.Duration) string {
	length = length.Round(time.Second)
	if length < time.Minute {
		return length.String()
	}
	minutes := int(length.Round(time.Minute).Minutes())
	hours := minutes / 60
	switch {
	case hours == 0:
		return fmt.Sprintf("%dm", minutes)
	case hours < 24 && minutes%60 == 0:
		return fmt.Sprintf("%dh", hours)
	case hours < 24:
		return fmt.Sprintf("%dh %dm", hours, minutes%60)
	case hours%24 == 0:
		return fmt.Sprintf("%dd", hours/24)
	}
	return fmt.Sprintf("%dd %dh", hours/24, hours%24)
}

func formatResetTime(at time.Time) string {
	text := "at " + at.Format("2006-01-02 15:04 MST")
	if left := time.Until(at); left >= time.Second {
		text = "in " + formatDuration(left) + ", " + text
	}
	return text
}
