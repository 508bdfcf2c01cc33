// Package theme holds the colours and styles of every screen, for light and dark terminals.
package theme

import (
	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
)

// Importing Bubble Tea asks the terminal for its background, which writes escape bytes ahead of
// our output and stalls five seconds if nothing answers. This package's path sorts before Bubble
// Tea's, so this runs first and the query waits for Detect. It must not import
// Bubble Tea.
func init() { lipgloss.SetHasDarkBackground(true) }

var (
	AccentColor = lipgloss.AdaptiveColor{Light: "#1A7F4B", Dark: "#7FD99A"}
	LinkColor   = lipgloss.AdaptiveColor{Light: "#0B62C4", Dark: "#7DB8F5"}
	MutedColor  = lipgloss.AdaptiveColor{Light: "#666B73", Dark: "#9098A3"}
	FaintColor  = lipgloss.AdaptiveColor{Light: "#B4B9C0", Dark: "#4E555F"}
	WarnColor   = lipgloss.AdaptiveColor{Light: "#9A6700", Dark: "#E8C170"}
	BadColor    = lipgloss.AdaptiveColor{Light: "#C62F3A", Dark: "#F28B91"}
	CodeColor   = lipgloss.AdaptiveColor{Light: "#A2461C", Dark: "#E6B58F"}
	// InkColor is for text on one of the other colours.
	InkColor = lipgloss.AdaptiveColor{Light: "#FFFFFF", Dark: "#15181C"}
)

// The styles that screens share.
var (
	Plain    = lipgloss.NewStyle()
	Bold     = Plain.Bold(true)
	Accent   = Plain.Foreground(AccentColor)
	Selected = Accent.Bold(true)
	Link     = Plain.Foreground(LinkColor)
	Muted    = Plain.Foreground(MutedColor)
	Faint    = Plain.Foreground(FaintColor)
	Warn     = Plain.Foreground(WarnColor)
	Bad      = Plain.Foreground(BadColor)
	Code     = Plain.Foreground(CodeColor)
	Badge    = Bold.Foreground(InkColor).Background(AccentColor)
	Match    = Plain.Foreground(InkColor).Background(WarnColor)
)

var terminalIsDark = true

// Detect asks the terminal for its background. Call it once, before a program reads the keyboard.
func Detect() { terminalIsDark = lipgloss.DefaultRenderer().Output().HasDarkBackground() }

// Use applies the theme setting: "dark", "light", or anything else for the terminal's own.
func Use(name string) {
	lipgloss.SetHasDarkBackground(name == "dark" || name != "light" && terminalIsDark)
}

func Dark() bool { return lipgloss.HasDarkBackground() }

// Colorless reports whether styles show nothing (NO_COLOR, a dumb terminal). Marks must then be characters.
func Colorless() bool { return lipgloss.ColorProfile() == termenv.Ascii }
