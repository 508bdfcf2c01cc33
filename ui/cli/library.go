package cli

import (
	"context"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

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
				return p.listSessions(cmd.Context())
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
			session, err := p.engine.Library().NamedContext(cmd.Context(), strings.Join(words, " "))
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
		func(ctx context.Context) error { return p.listSessions(ctx) },
		func(ctx context.Context, session library.Session) error { return p.listTimeline(ctx, session) })
	withSession("export [SESSION]", "Print a session, by default the current one, as a Markdown brief",
		func(ctx context.Context) error {
			session, err := p.engine.Library().CurrentContext(ctx)
			if err != nil {
				return err
			}
			return p.exportSession(ctx, session, asJSON)
		},
		func(ctx context.Context, session library.Session) error { return p.exportSession(ctx, session, asJSON) },
	).Flags().BoolVar(&asJSON, "json", false, "print JSON, with the whole text of every page")
	withSession("clear [SESSION]", "Delete everything, or one session",
		func(ctx context.Context) error {
			return p.erase(ctx, yes, "everything in the library", func(progress func(library.Progress)) error { return p.engine.ClearLibraryContext(ctx, progress) })
		},
		func(ctx context.Context, session library.Session) error {
			return p.erase(ctx, yes, "the session "+session.Name, func(progress func(library.Progress)) error {
				return p.engine.Library().DeleteSessionContext(ctx, session.ID, progress)
			})
		},
	).Flags().BoolVarP(&yes, "yes", "y", false, "delete without asking")
	return []*cobra.Command{root}
}

func (p *program) completeSessions(cmd *cobra.Command, _ []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	sessions, _ := p.engine.Library().SessionsContext(cmd.Context(), 100)
	for _, session := range sessions {
		names = append(names, session.Name)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func (p *program) listSessions(ctx context.Context) error {
	store := p.engine.Library()
	sessions, err := store.SessionsContext(ctx, library.Everything)
	if err != nil {
		return err
	}
	current, _ := store.CurrentContext(ctx)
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

func (p *program) listTimeline(ctx context.Context, session library.Session) error {
	entries, err := p.engine.Library().TimelineContext(ctx, session.ID, library.Everything)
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

func (p *program) exportSession(ctx context.Context, session library.Session, asJSON bool) error {
	if asJSON {
		return p.engine.Library().WriteJSON(ctx, p.stdout, session)
	}
	var text strings.Builder
	if err := p.engine.Library().WriteMarkdown(ctx, &text, session); err != nil {
		return err
	}
	return p.printMarkdown(text.String())
}

func (p *program) erase(ctx context.Context, yes bool, what string, do func(func(library.Progress)) error) error {
	if !yes && !isTerminal(p.stdin) {
		return engine.Invalidf("clear asks before it deletes %s. Run it in a terminal, or add --yes.", what)
	}
	said := "Nothing was deleted."
	if yes || p.agrees(ctx, "Delete "+what+", pins and notes too?") {
		meter := p.newMeter()
		err := do(meter.showJob)
		if meter.clear(); ctx.Err() != nil {
			p.warn("Stopped. What was deleted so far stays deleted; run the command again for the rest.")
		}
		if err != nil {
			return err
		}
		said = "Deleted " + what + "."
	}
	_, err := fmt.Fprintln(p.stdout, said)
	return err
}

// closeLibrary finishes the trimming or scrubbing that a command set off. An agent is not kept waiting for it.
func (p *program) closeLibrary(ctx context.Context, headless bool) error {
	if headless {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, 3*time.Second)
		defer cancel()
	}
	meter := p.newMeter()
	defer meter.clear()
	return p.engine.Library().CloseContext(ctx, meter.showJob)
}
