package settingspane

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"forage/settings"
	"forage/ui/internal/pane"
	"forage/ui/internal/theme"
	"forage/ui/internal/widgets"
)

func (p *Pane) generalList() *list {
	return newList(list{
		title: "General", rows: p.generalRows,
		above: func() []note { return failureNote(p.setupErr) },
		below: func() []note {
			return []note{{text: "Saved in " + p.engine.Env().ShortPath(p.engine.Env().ConfigPath()), style: theme.Muted}}
		},
	})
}

func (p *Pane) set(key string, value any, then func()) tea.Cmd {
	return p.save(func() error { return p.engine.Env().Set(key, value) }, then)
}

func (p *Pane) generalRows() []row {
	now, standard := p.setup.Config, p.engine.Env().Defaults()
	rows := []row{
		p.numberRow("Result count", settings.KeyMaxResults, now.MaxResults, standard.MaxResults, "",
			fmt.Sprintf("Results from each provider when a search does not say, from 1 to %d.", settings.MaxResults)),
		cycleRow(p, "Theme", settings.KeyTheme, now.Theme, settings.Themes, "auto follows the terminal's background."),
		p.hostsRow(),
		cycleRow(p, "History", settings.KeyHistory, now.History, []bool{standard.History, !standard.History},
			"Whether searches, pages and answers are kept in the library. Turning it off deletes nothing; to delete, go to the "+
				pane.Library.WithKey()+"."),
		p.numberRow("Search cache", settings.KeySearchMinutes, now.SearchMinutes, standard.SearchMinutes, " min",
			"For how many minutes a repeated search is answered from the library. With 0, it never is."),
		p.numberRow("Page cache", settings.KeyPageMinutes, now.PageMinutes, standard.PageMinutes, " min",
			"For how many minutes a page is read from the library (a day is 1440). With 0, it never is."),
		p.numberRow("Library size", settings.KeyLibraryMB, now.LibraryMB, standard.LibraryMB, " MB",
			"Past this many megabytes, the oldest unpinned pages go. Pins and notes never do."),
		p.contactRow(),
		p.githubTokenRow(),
		cycleRow(p, "Read ahead", settings.KeyReadAhead, now.ReadAhead, []bool{standard.ReadAhead, !standard.ReadAhead},
			"Whether the app fetches the top three results before you choose one, so that they open at once. "+
				"Their sites then see your visit."),
		cycleRow(p, "Pictures", settings.KeyPictures, now.Pictures, []bool{standard.Pictures, !standard.Pictures},
			"Whether a page's pictures are fetched and shown without your asking. Their sites then see your visit."),
		p.meaningRow(),
	}
	sandbox := cycleRow(p, "No sandbox", settings.KeyNoSandbox, now.NoSandbox, []bool{false, true},
		"Whether Chromium runs without its sandbox, as it must for root. A page that breaks into it then has your rights.")
	return append(append(rows, p.programs...), sandbox)
}

func generalRow(label, value, about string, isDefault bool) row {
	if isDefault {
		return row{label: label, value: value + " (default)", style: theme.Muted, about: about}
	}
	return row{label: label, value: value, about: about}
}

// cycleRow steps through values, the first of which is the default.
func cycleRow[T comparable](p *Pane, label, key string, now T, values []T, about string) row {
	r := generalRow(label, fmt.Sprint(now), about, now == values[0])
	r.activate = func() tea.Cmd {
		if next := widgets.Cycle(values, now, 1); next != values[0] {
			return p.set(key, next, nil)
		}
		return p.set(key, nil, nil)
	}
	return r
}

func (p *Pane) numberRow(label, key string, now, standard int, unit, about string) row {
	r := generalRow(label, fmt.Sprint(now, unit), about, now == standard)
	text := ""
	if now != standard {
		text = strconv.Itoa(now)
	}
	r.activate = func() tea.Cmd {
		return p.open(newEditor(label, about+" Leave it empty for the default.", fmt.Sprint(standard, " (default)"), text,
			func(text string) tea.Cmd {
				if text == "" {
					return p.set(key, nil, p.back)
				}
				number, err := strconv.Atoi(strings.TrimSuffix(text, unit))
				if err != nil {
					p.problem = "Not saved: type a whole number, in digits."
					return nil
				}
				return p.set(key, number, p.back)
			}))
	}
	return r
}

func (p *Pane) hostsRow() row {
	const label, about = "Allowed private hosts",
		"Private hosts that an agent may fetch: names (wiki.corp, *.corp), addresses or CIDR ranges, parted by commas."
	hosts := strings.Join(p.setup.Config.AllowHosts, ", ")
	r := generalRow(label, cmp.Or(hosts, "none"), about, hosts == "")
	if more := p.engine.Env().Defaults().AllowedHosts(); len(more) > 0 {
		r.aside = "and from env: " + strings.Join(more, ", ")
		r.about += " FORAGE_ALLOW_HOSTS adds to them."
	}
	r.activate = func() tea.Cmd {
		return p.open(newEditor(label, about, "none (default)", hosts, func(text string) tea.Cmd {
			if list := settings.SplitList(text); len(list) > 0 {
				return p.set(settings.KeyAllowHosts, list, p.back)
			}
			return p.set(settings.KeyAllowHosts, nil, p.back)
		}))
	}
	return r
}

func (p *Pane) contactRow() row {
	const label, about = "Contact", "Your e-mail address or URL, added to the agent string that sites see. " +
		"Some, such as Wikipedia, then allow more requests."
	contact := p.setup.Config.Contact
	r := generalRow(label, cmp.Or(contact, "none"), about, contact == "")
	r.activate = func() tea.Cmd {
		return p.open(newEditor(label, about+" Leave it empty for none.", "none (default)", contact,
			func(text string) tea.Cmd {
				if text == "" {
					return p.set(settings.KeyContact, nil, p.back)
				}
				return p.set(settings.KeyContact, text, p.back)
			}))
	}
	return r
}

func (p *Pane) githubTokenRow() row {
	on := p.setup.Config.UseGitHubToken
	r := cycleRow(p, "GitHub token", settings.KeyGitHubToken, on, []bool{false, true},
		"Whether GH_TOKEN or GITHUB_TOKEN is sent to GitHub's API: 5,000 requests an hour in place of 60, "+
			"and your private repositories. "+
			"An agent gets those only if github.com is an allowed private host.")
	if _, variable := p.engine.Env().GitHubToken(); variable != "" {
		r.aside = variable + " is set"
	} else if on {
		r.aside, r.asideStyle = "GH_TOKEN is not set", theme.Warn
	}
	return r
}
