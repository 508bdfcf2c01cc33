package typeset

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"sync"

	"github.com/alecthomas/chroma/v2"
	chromastyles "github.com/alecthomas/chroma/v2/styles"
	glamour "github.com/charmbracelet/glamour/ansi"
	"github.com/charmbracelet/glamour/styles"
	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"forage/ui/internal/theme"
)

// Look is everything outside a text that decides its styling.
type Look struct {
	dark    bool
	profile termenv.Profile
	// name is a glamour style or the path of one; "" is our own.
	name string
}

// CurrentLook follows the theme, the terminal's colours (none under NO_COLOR) and GLAMOUR_STYLE.
func CurrentLook() Look {
	look := Look{dark: theme.Dark(), profile: lipgloss.ColorProfile()}
	if name := os.Getenv("GLAMOUR_STYLE"); name != styles.AutoStyle {
		look.name = name
	}
	return look
}

// Highlight is the escape sequence for text on a colour, or the fallback's where there is no colour.
func (l Look) Highlight(on lipgloss.AdaptiveColor, fallback string) string {
	if l.profile == termenv.Ascii {
		return termenv.CSI + fallback + "m"
	}
	return l.Ink(theme.InkColor) + termenv.CSI + l.profile.Color(*l.color(on)).Sequence(true) + "m"
}

// Shade is the escape sequence for text on a faint background, or the fallback's where there is no colour.
func (l Look) Shade(fallback string) string {
	if l.profile == termenv.Ascii {
		return termenv.CSI + fallback + "m"
	}
	return termenv.CSI + l.profile.Color(*l.color(theme.FaintColor)).Sequence(true) + "m"
}

// Emphasis is the escape sequence for bold text in a colour, or the fallback's where there is no colour.
func (l Look) Emphasis(color lipgloss.AdaptiveColor, fallback string) string {
	if l.profile == termenv.Ascii {
		return termenv.CSI + fallback + "m"
	}
	return l.Ink(color) + termenv.CSI + termenv.BoldSeq + "m"
}

// Ink is the escape sequence for text in a colour, if there is colour.
func (l Look) Ink(color lipgloss.AdaptiveColor) string {
	if l.profile == termenv.Ascii {
		return ""
	}
	return termenv.CSI + l.profile.Color(*l.color(color)).Sequence(false) + "m"
}

func (l Look) color(color lipgloss.AdaptiveColor) *string {
	if l.dark {
		return &color.Dark
	}
	return &color.Light
}

// config returns the glamour style. With an error, it is our own.
func (l Look) config() (glamour.StyleConfig, error) {
	if l.name == "" {
		return l.own(), nil
	}
	if config, found := styles.DefaultStyles[l.name]; found {
		return *config, nil
	}
	var config glamour.StyleConfig
	data, err := os.ReadFile(l.name)
	if err == nil {
		err = json.Unmarshal(data, &config)
	}
	if err != nil {
		return l.own(),
			fmt.Errorf("GLAMOUR_STYLE is ignored. Set it to a style such as dark or light, or to a style file: %w", err)
	}
	return config, nil
}

var keywordColor = lipgloss.AdaptiveColor{Light: "#7B3FC4", Dark: "#C7A6F2"}

// own is our style: body text keeps the terminal's colour, and only structure is coloured.
func (l Look) own() (c glamour.StyleConfig) {
	c.Heading.Color = l.color(theme.AccentColor)
	c.H2.Bold, c.H3.Bold, c.H4.Underline, c.H5.Italic, c.H6.Italic = new(true), new(true), new(true), new(true), new(true)
	c.H6.Color = l.color(theme.MutedColor)
	c.Emph.Italic, c.Strong.Bold, c.Strikethrough.CrossedOut = new(true), new(true), new(true)
	c.LinkText.Color, c.Code.Color = l.color(theme.LinkColor), l.color(theme.CodeColor)
	c.Item.BlockPrefix, c.Task.Ticked, c.Task.Unticked = "• ", "[✓] ", "[ ] "
	if l.profile == termenv.Ascii {
		c.Code.Prefix, c.Code.Suffix = "`", "`"
		c.Strikethrough.Prefix, c.Strikethrough.Suffix = "~~", "~~"
		return c
	}
	c.H1.StylePrimitive = glamour.StylePrimitive{
		Prefix: " ", Suffix: " ", Bold: new(true), Color: l.color(theme.InkColor),
		BackgroundColor: l.color(theme.AccentColor),
	}
	// glamour keeps the first Chroma palette it sees for good, so ours go by name.
	c.CodeBlock.Theme = fmt.Sprint("forage-dark-", l.dark)
	chromastyles.Register(chroma.MustNewStyle(c.CodeBlock.Theme, chroma.StyleEntries{
		chroma.Comment:           *l.color(theme.MutedColor) + " italic",
		chroma.CommentPreproc:    *l.color(keywordColor) + " noitalic",
		chroma.Keyword:           *l.color(keywordColor),
		chroma.OperatorWord:      *l.color(keywordColor),
		chroma.KeywordType:       *l.color(theme.WarnColor),
		chroma.NameClass:         *l.color(theme.WarnColor),
		chroma.NameDecorator:     *l.color(theme.WarnColor),
		chroma.NameFunction:      *l.color(theme.LinkColor),
		chroma.NameBuiltin:       *l.color(theme.LinkColor),
		chroma.NameTag:           *l.color(theme.LinkColor),
		chroma.LiteralString:     *l.color(theme.AccentColor),
		chroma.LiteralNumber:     *l.color(theme.CodeColor),
		chroma.GenericPrompt:     *l.color(theme.MutedColor),
		chroma.GenericInserted:   *l.color(theme.AccentColor),
		chroma.GenericDeleted:    *l.color(theme.BadColor),
		chroma.GenericSubheading: *l.color(theme.LinkColor),
	}))
	return c
}

// decorations is what layout draws around the text.
type decorations struct {
	markers            map[string]string
	faint, muted, mark string
	// alerts has the colour of each kind of alert. That of a note is for any other kind too.
	alerts map[string]string
	// headingRules has the character of the rule that follows a heading, by level.
	headingRules [7]string
}

func (d *decorations) alertInk(kind string) string { return cmp.Or(d.alerts[kind], d.alerts["note"]) }

func (l Look) decorations(c glamour.StyleConfig) *decorations {
	bar := "│ "
	if c.BlockQuote.IndentToken != nil {
		bar = *c.BlockQuote.IndentToken
	}
	d := &decorations{
		markers: map[string]string{
			quoted: bar, described: "   ", bullet: cmp.Or(c.Item.BlockPrefix, "• "),
			ticked: cmp.Or(c.Task.Ticked, ticked), unticked: cmp.Or(c.Task.Unticked, unticked),
		},
		faint: l.Ink(theme.FaintColor), muted: l.Ink(theme.MutedColor), mark: l.Ink(theme.AccentColor),
		alerts: map[string]string{
			"note": l.Ink(theme.LinkColor), "tip": l.Ink(theme.AccentColor), "hint": l.Ink(theme.AccentColor),
			"important": l.Ink(keywordColor), "attention": l.Ink(theme.WarnColor), "warning": l.Ink(theme.WarnColor),
			"caution": l.Ink(theme.BadColor), "danger": l.Ink(theme.BadColor),
		},
	}
	switch {
	case c.H2.Prefix != "": // the style has marks of its own
	case l.profile == termenv.Ascii:
		d.headingRules = [7]string{1: "═", "─", "─", "┄", "·", "·"}
	default:
		d.headingRules[2] = "─"
	}
	return d
}

// Neither a glamour renderer nor chroma's list of styles is safe for concurrent use.
var (
	stylersLock sync.Mutex
	stylers     = map[Look]*styler{}
)

// Style has glamour render a piece. The error, given once for a look, is only a warning.
func (l Look) Style(p *Piece) (styled *Styled, warning error) {
	stylersLock.Lock()
	defer stylersLock.Unlock()
	if stylers[l] == nil {
		var config glamour.StyleConfig
		config, warning = l.config()
		stylers[l] = newStyler(l, config)
	}
	return stylers[l].style(p), warning
}
