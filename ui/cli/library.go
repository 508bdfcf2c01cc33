package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"forage/engine"
	"forage/engine/export"
	"forage/engine/library"
	"forage/providers/wire"
	"forage/ui"
)

func (p *program) libraryCommand() *cobra.Command {
	var asJSON, pinsOnly, yes bool
	root := &cobra.Command{
		Use:   "library",
		Short: "Browse what was searched, read and pinned, or keep a manual offline",
		Example: `  forage library
  forage library export timeouts --pins > brief.md
  forage library keep https://docs.python.org/3.11/library/ --name python
  forage search -p library asyncio timeout`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !isTerminal(p.stdout) {
				return p.listSessions(cmd.Context(), false)
			}
			return p.runApp(cmd.Context(), ui.Options{Pane: "library"})
		},
	}
	// A name of several words needs no quotes.
	withSession := func(
		use, short string, unnamed func(context.Context) error, named func(context.Context, library.Session) error,
	) *cobra.Command {
		cmd := &cobra.Command{Use: use, Short: short, ValidArgsFunction: p.completeSessions,
			RunE: func(cmd *cobra.Command, words []string) error {
				if len(words) == 0 {
					return unnamed(cmd.Context())
				}
				session, err := p.engine.Library().Sessions.Named(cmd.Context(), strings.Join(words, " "))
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
	withSession("list [SESSION]", "List the collections and sessions, or one session's timeline",
		func(ctx context.Context) error { return p.listSessions(ctx, asJSON) },
		func(ctx context.Context, session library.Session) error { return p.listTimeline(ctx, session, asJSON) },
	).Flags().BoolVar(&asJSON, "json", false, "print a line of JSON for each; an entry has the id that show takes")
	root.AddCommand(p.showCommand())
	export := withSession("export [SESSION]", "Print a session, by default the current one, or with --pins its brief",
		func(ctx context.Context) error {
			session, err := p.engine.Library().Sessions.Current(ctx)
			if err != nil {
				return err
			}
			return p.exportSession(ctx, session, asJSON, pinsOnly)
		},
		func(ctx context.Context, session library.Session) error {
			return p.exportSession(ctx, session, asJSON, pinsOnly)
		},
	)
	export.Flags().BoolVar(&asJSON, "json", false, "print JSON, with the whole text of every page")
	export.Flags().BoolVar(&pinsOnly, "pins", false,
		"print the brief: the question, the conclusion, pins, notes, conversations and their sources")
	withSession("clear [SESSION]", "Delete everything, collections too, or one session",
		func(ctx context.Context) error {
			return p.erase(ctx, yes, "everything in the library", "pins, notes and collections",
				func(progress func(library.Progress)) error { return p.engine.ClearLibrary(ctx, progress) })
		},
		func(ctx context.Context, session library.Session) error {
			return p.erase(ctx, yes, "the session "+session.Name, "pins and notes", func(progress func(library.Progress)) error {
				return p.engine.DeleteSession(ctx, session.ID, progress)
			})
		},
	).Flags().BoolVarP(&yes, "yes", "y", false, "delete without asking")
	root.AddCommand(p.collectionCommands()...)
	root.AddCommand(p.pagesCommand(), p.pinCommand(), p.noteCommand(), p.indexCommand())
	return root
}

func (p *program) completeSessions(
	cmd *cobra.Command, _ []string, _ string,
) (names []string, _ cobra.ShellCompDirective) {
	sessions, _ := p.engine.Library().Sessions.List(cmd.Context(), 100)
	for _, session := range sessions {
		names = append(names, session.Name)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

func (p *program) exportSession(ctx context.Context, session library.Session, asJSON, pinsOnly bool) error {
	store := p.engine.Library()
	write := export.Markdown
	switch {
	case asJSON && pinsOnly:
		return engine.Invalidf("The brief is Markdown, so --pins does not go with --json. " +
			"Leave one out; the JSON has the pins too.")
	case asJSON:
		return export.JSON(ctx, store.History, p.stdout, session)
	case pinsOnly:
		write = export.Brief
	}
	var text strings.Builder
	if err := write(ctx, store.History, &text, session); err != nil {
		return err
	}
	return p.printMarkdown(text.String())
}

func (p *program) erase(ctx context.Context, yes bool, what, also string, do func(func(library.Progress)) error) error {
	if !yes && !isTerminal(p.stdin) {
		return engine.Invalidf("clear asks before it deletes %s. Run it in a terminal, or add --yes.", what)
	}
	said := "Nothing was deleted."
	if yes || p.agrees(ctx, "Delete "+what+", "+also+" too?") {
		meter := p.newMeter()
		err := do(meter.showJob)
		meter.clear()
		if ctx.Err() != nil {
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
	return p.engine.Finish(ctx, meter.showJob)
}
