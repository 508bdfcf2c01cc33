package installer

import (
	"fmt"

	"forage/engine"
	"forage/engine/meaning"
	"forage/ui/internal/pane"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

// banner is what is said until the next key. It is no notice, since that would hide how the question has fared.
type banner int

const (
	silent banner = iota
	offering
	downloading
	stopped
	installed
)

func (b banner) String() string {
	start, stop := Key.Label()+" downloads it now, or "+pane.Settings.WithKey()+" later.", Key.Label()+" stops it."
	if !Key.Enabled() {
		start, stop = pane.Settings.WithKey()+" downloads it.", pane.Settings.WithKey()+" stops it."
	}
	switch b {
	case offering:
		return "A model on this machine could look for this by meaning (English, " + engine.ModelSize() + "). " + start
	case downloading:
		return "Downloading the model. You can go on meanwhile; " + stop
	case stopped:
		return "Stopped. The next download goes on from there."
	case installed:
		return "The model is installed: you can ask in your own words."
	}
	return ""
}

// Banner is the lines to show above the footer, if there are any.
func (in *Installer) Banner(width int) []string {
	if in.banner == silent {
		return nil
	}
	return widgets.Paragraph(in.banner.String(), width-2, " ", theme.Accent)
}

// Dismiss is for any key but Key.
func (in *Installer) Dismiss() { in.banner = silent }

// Activity is the download's progress in a few cells, or "".
func (in *Installer) Activity() string {
	if !in.Running() {
		return ""
	}
	return describe(in.progress)
}

func describe(p meaning.Progress) string {
	if p.Waiting {
		return "model: waiting for another forage"
	}
	percent := int(100 * p.Done / p.Total)
	return fmt.Sprintf("%s model %d%%", widgets.Bar(percent, 100, 6), percent)
}
