package cli

import (
	"context"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"forage/engine"
	"forage/engine/library"
	"forage/providers/clean"
	"forage/providers/wire"
	"forage/settings"
)

const listedTime = "2006-01-02 15:04"

func (p *program) libraryCommands() []*cobra.Command {
	var asJSON, yes bool
	root := &cobra.Command{
		Use:   "library",
		Short: "Browse, export or delete what was searched, read and pinned",
		Example: `  forage library
  forage library export timeouts > brief.md
  forage search -p library asyncio timeout`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !isTerminal(p.stdout) {
				return p.listSessions()
			}
			return p.runApp(cmd.Context(), "library", "")
		},
	}
	// A name of several words needs no quotes.
	withSession := func(use, short string, unnamed func(context.Context) error, named func(context.Context, library.Session) error) *cobra.Command {
		cmd := &cobra.Command{Use: use, Short: short, ValidArgsFunction: p.completeSessions, RunE: func(cmd *cobra.Command, words []string) error {
			if len(words) == 0 {
				return unnamed(cmd.Context())
			}
			session, err := p.engine.Library().Named(strings.Join(words, " "))
			if err == nil {
				return named(cmd.Context(), session)
			} else if wire.AsError(err).Kind == wire.Schema {
				return engine.Invalid(err)
			}
			return err
		}}
		root.AddCommand(cmd)
		return cmd
	}
	withSession("list [SESSION]", "List the sessions, or one session's timeline",
		func(context.Context) error { return p.listSessions() },
		func(_ context.Context, session library.Session) error { return p.listTimeline(session) })
	withSession("export [SESSION]", "Print a session, by default the current one, as a Markdown brief",
		func(context.Context) error {
			session, err := p.engine.Library().Current()
			if err != nil {
				return err
			}
			return p.exportSession(session, asJSON)
		},
		func(_ context.Context, session library.Session) error { return p.exportSession(session, asJSON) },
	).Flags().BoolVar(&asJSON, "json", false, "print JSON, with the whole text of every page")
	withSession("clear [SESSION]", "Delete everything, or one session",
		func(ctx context.Context) error {
			return p.erase(ctx, yes, "everything in the library", p.engine.ClearLibrary)
		},
		func(ctx context.Context, session library.Session) error {
			return p.erase(ctx, yes, "the session "+session.Name, func() error { return p.engine.Library().DeleteSession(session.ID) })
		},
	).Flags().BoolVarP(&yes, "yes", "y", false, "delete without asking")
	return []*cobra.Command{root}
}

func (p *program) completeSessions(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
	sessions, _ := p.engine.Library().Sessions(100)
	for _, session := range sessions {
		names = append(names, session.Name)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func (p *program) listSessions() error {
	store := p.engine.Library()
	sessions, err := store.Sessions(library.Everything)
	if err != nil {
		return err
	}
	current, _ := store.Current()
	table := tabwriter.NewWriter(p.stdout, 0, 0, 2, ' ', 0)
	if len(sessions) == 0 {
		fmt.Fprintln(table, "The library is empty. What you or your agent search, read or ask will be kept in it.")
	} else {
		fmt.Fprintln(table, "SESSION\tWHOSE\tENTRIES\tLAST USED\tBEGAN WITH")
	}
	for _, session := range sessions {
		whose := "yours"
		if session.Agent {
			whose = "agent"
		} else if session.ID == current.ID {
			whose = "yours, current"
		}
		fmt.Fprintf(table, "%s\t%s\t%d\t%s\t%s\n", session.Name, whose, session.Entries, session.ActiveAt.Format(listedTime), clean.Cut(clean.Line(session.Topic), 40))
	}
	fmt.Fprintf(table, "\n%s in %s\n", humanize.IBytes(uint64(store.Size())), clean.Line(settings.ShortPath(store.Path())))
	return table.Flush()
}

func (p *program) listTimeline(session library.Session) error {
	entries, err := p.engine.Library().Timeline(session.ID, library.Everything)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(p.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "WHEN\tKIND\tWHAT")
	for _, entry := range entries {
		item := entry.Item
		fmt.Fprintf(table, "%s\t%s\t%s\n", entry.At.Format(listedTime), item.Kind, clean.Line(clean.Cut(item.Label(), 80)+" "+item.URL))
	}
	return table.Flush()
}

func (p *program) exportSession(session library.Session, asJSON bool) error {
	export, show := p.engine.Library().ExportMarkdown, p.printMarkdown
	if asJSON {
		export, show = p.engine.Library().ExportJSON, func(text string) error {
			_, err := io.WriteString(p.stdout, text)
			return err
		}
	}
	text, err := export(session)
	if err != nil {
		return err
	}
	return show(text)
}

func (p *program) erase(ctx context.Context, yes bool, what string, do func() error) error {
	if !yes && !isTerminal(p.stdin) {
		return engine.Invalidf("clear asks before it deletes %s. Run it in a terminal, or add --yes.", what)
	}
	said := "Nothing was deleted."
	if yes || p.agrees(ctx, "Delete "+what+", pins and notes too?") {
		if err := do(); err != nil {
			return err
		}
		said = "Deleted " + what + "."
	}
	_, err := fmt.Fprintln(p.stdout, said)
	return err
}
