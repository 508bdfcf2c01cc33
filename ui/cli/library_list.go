package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"forage/engine"
	"forage/engine/export"
	"forage/engine/library"
	"forage/providers/clean"
)

const listedTime = "2006-01-02 15:04"

type sessionLine struct {
	Name     string    `json:"name"`
	Agent    bool      `json:"agent"`
	Current  bool      `json:"current,omitempty"`
	Title    string    `json:"title,omitempty"`
	Folder   string    `json:"folder,omitempty"`
	Entries  int       `json:"entries"`
	ActiveAt time.Time `json:"activeAt"`
	Topic    string    `json:"topic,omitempty"`
}

func (p *program) listSessions(ctx context.Context, asJSON bool) error {
	store := p.engine.Library()
	sessions, err := store.Sessions.List(ctx, library.Everything)
	if err != nil {
		return err
	}
	current, _ := store.Sessions.Current(ctx)
	if asJSON {
		for _, s := range sessions {
			line := sessionLine{s.Name, s.Agent, s.ID == current.ID, s.Title, s.Folder, s.Entries, s.ActiveAt.UTC(), s.Topic}
			if err := writeJSON(p.stdout, line); err != nil {
				return err
			}
		}
		return nil
	}
	collections, _ := store.Collections.List(ctx)
	if err := p.listCollections(collections); err != nil {
		return err
	}
	table := tabwriter.NewWriter(p.stdout, 0, 0, 2, ' ', 0)
	switch {
	case len(sessions) > 0:
		fmt.Fprintln(table, "SESSION\tWHOSE\tENTRIES\tLAST USED\tBEGAN WITH")
	case len(collections) > 0:
		fmt.Fprintln(table, "There is no session yet.")
	default:
		fmt.Fprintln(table, "The library is empty. What you or your agent search, read or ask will be kept in it.")
	}
	for _, session := range sessions {
		whose := "yours"
		if session.Agent {
			whose = strings.TrimSuffix("agent: "+p.engine.SessionLabel(session), ": ")
		} else if session.ID == current.ID {
			whose = "yours, current"
		}
		fmt.Fprintf(table, "%s\t%s\t%d\t%s\t%s\n", session.Name, whose, session.Entries, session.ActiveAt.Format(listedTime),
			clean.Cut(clean.Line(session.Topic), 40))
	}
	fmt.Fprintf(table, "\n%s in %s\n", humanize.IBytes(uint64(store.History.Size())),
		clean.Line(p.engine.Env().ShortPath(store.History.Path())))
	return table.Flush()
}

func (p *program) listTimeline(ctx context.Context, session library.Session, asJSON bool) error {
	entries, err := p.engine.Library().History.Timeline(ctx, session.ID, library.Everything)
	if err != nil {
		return err
	}
	if asJSON {
		for _, entry := range entries {
			if err := writeJSON(p.stdout, export.EntryJSON(entry)); err != nil {
				return err
			}
		}
		return nil
	}
	table := tabwriter.NewWriter(p.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "WHEN\tID\tKIND\tWHAT")
	for _, entry := range entries {
		item := entry.Item.Masked()
		fmt.Fprintf(table, "%s\t%d\t%s\t%s\n", entry.At.Format(listedTime), item.ID, item.Kind,
			clean.Line(clean.Cut(item.Label(), 80)+" "+item.URL))
	}
	return table.Flush()
}

func (p *program) showCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "show ID",
		Short: "Print one entry: a page, a search, a conversation, a pin or a note",
		Example: `  forage library list general --json | jq -r '"\(.id) \(.title // .note | split("\n")[0])"' |
    fzf --preview 'forage library show {1}'`,
		Args:              needs("an entry's id, from `forage library list SESSION`"),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			typed := strings.TrimSpace(strings.Join(args, " "))
			id, isAddress := library.ParseAddress(typed)
			if number, err := strconv.ParseInt(typed, 10, 64); err == nil {
				id = number
			} else if !isAddress {
				return engine.Invalidf("%q is not an entry's id. `forage library list SESSION` gives the ids.",
					clean.Cut(typed, 40))
			}
			return p.showEntry(cmd.Context(), id, asJSON)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (p *program) showEntry(ctx context.Context, id int64, asJSON bool) error {
	history := p.engine.Library().History
	entry, err := history.Entry(ctx, id)
	if err != nil {
		return err
	}
	if asJSON {
		return writeJSON(p.stdout, export.EntryJSON(entry))
	}
	var text strings.Builder
	if err := export.Item(ctx, history, &text, entry.Item); err != nil {
		return err
	}
	return p.printMarkdown(text.String())
}
