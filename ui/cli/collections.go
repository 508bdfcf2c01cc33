package cli

import (
	"context"
	"errors"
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
)

// maxListed bounds each list of pages at the end of a run.
const maxListed = 50

func (p *program) collectionCommands() []*cobra.Command {
	var request engine.KeepRequest
	var followAll bool
	checkRules := func(cmd *cobra.Command, _ []string) error {
		if cmd.Flags().Changed("max-pages") && request.MaxPages < 1 {
			return engine.Invalidf("--max-pages must be 1 or more, not %d.", request.MaxPages)
		}
		if cmd.Flags().Changed("follow-all") {
			request.FollowAll = &followAll
		}
		return nil
	}
	keep := &cobra.Command{
		Use:   "keep URL-or-FOLDER",
		Short: "Keep a whole site, manual or folder offline, as a collection",
		Long: `Keeps every page at or below the URL's folder, for you and your agent to search and read offline.
It obeys robots.txt. If it is stopped, the same command resumes it. With the model, it goes on to index the pages.`,
		Example: `  forage library keep https://docs.python.org/3.11/library/ --name python
  forage library keep https://www.postgresql.org/docs/15/ --exclude 'release-*'
  forage library keep ./docs`,
		Args: cobra.ExactArgs(1), PreRunE: checkRules,
		RunE: func(cmd *cobra.Command, args []string) error {
			request.Address = args[0]
			var report engine.CrawlReport
			err := p.crawl(cmd.Context(), func(observe func(engine.CrawlReport)) (_ engine.CrawlReport, err error) {
				report, err = p.engine.Keep(cmd.Context(), request, observe)
				return report, err
			})
			if err != nil {
				return err
			}
			return p.indexKept(cmd.Context(), report.Collection.ID)
		},
	}
	keep.Flags().StringVar(&request.Name, "name", "", "what to call it (default: from the address)")
	update := &cobra.Command{
		Use: "update [NAME]", Short: "Bring a collection, or all of them, up to date",
		Long: `Reads every page again, and then replaces the old text all at once. If the site seems to be down,
or asks for a login, it changes nothing and says why. "forage library undo NAME" takes an update back.`,
		Args: cobra.MaximumNArgs(1), PreRunE: checkRules, ValidArgsFunction: p.completeCollections,
		RunE: func(cmd *cobra.Command, names []string) error {
			if len(names) == 0 &&
				(request.Include != nil || request.Exclude != nil || request.MaxPages != 0 || request.FollowAll != nil) {
				return engine.Invalidf("Name the collection that the new rules are for.")
			}
			if len(names) == 0 && request.Accept {
				return engine.Invalidf("Name the collection whose change you accept.")
			}
			return p.updateCollections(cmd.Context(), names, request.CrawlOptions)
		},
	}
	for _, cmd := range []*cobra.Command{keep, update} {
		cmd.Flags().StringArrayVar(&request.Include, "include", nil,
			"keep only paths that match this `pattern`, such as 'asyncio*'; may be repeated")
		cmd.Flags().StringArrayVar(&request.Exclude, "exclude", nil,
			"leave out paths that match this `pattern`; may be repeated")
		cmd.Flags().IntVar(&request.MaxPages, "max-pages", 0,
			fmt.Sprintf("stop at this many pages (default %d)", engine.DefaultMaxPages))
		cmd.Flags().BoolVar(&followAll, "follow-all", false, "follow even links that seem to go on without end")
	}
	update.Flags().BoolVar(&request.Accept, "accept", false, "take the change even if it looks like an outage")
	drop := &cobra.Command{
		Use: "drop NAME", Short: "Delete a collection; pages of it that were read or pinned stay",
		Args: cobra.ExactArgs(1), ValidArgsFunction: p.completeCollections,
		RunE: func(cmd *cobra.Command, names []string) error {
			c, err := p.engine.Collection(cmd.Context(), names[0])
			if err != nil {
				return err
			}
			return p.erase(cmd.Context(), true, "the collection "+c.Name, "", func(progress func(library.Progress)) error {
				return p.engine.Library().Collections.Drop(cmd.Context(), c.ID, progress)
			})
		},
	}
	// It never asks, since nothing of the user's own is lost; but clear does, and scripts treat them alike.
	drop.Flags().BoolP("yes", "y", false, "")
	_ = drop.Flags().MarkHidden("yes")
	return []*cobra.Command{keep, update, p.undoCommand(), drop}
}

func (p *program) undoCommand() *cobra.Command {
	return &cobra.Command{
		Use: "undo NAME", Short: "Take back the last update that changed a collection",
		Args: cobra.MatchAll(needs("a collection's name"), cobra.MaximumNArgs(1)), ValidArgsFunction: p.completeCollections,
		RunE: func(cmd *cobra.Command, names []string) error {
			c, err := p.engine.Collection(cmd.Context(), names[0])
			if err != nil {
				return err
			}
			c, err = p.engine.Library().Collections.UndoUpdate(cmd.Context(), c.ID)
			if err != nil {
				return err
			}
			return p.say(fmt.Sprintf("%s is as it was on %s, with %s. The same command reverses this.", c.Name,
				c.UpdatedAt.Format(listedTime), c.Extent()), nil)
		},
	}
}

func (p *program) completeCollections(
	cmd *cobra.Command, _ []string, _ string,
) (names []string, _ cobra.ShellCompDirective) {
	all, _ := p.engine.Library().Collections.List(cmd.Context())
	for _, c := range all {
		names = append(names, c.Name)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// updateCollections goes on to the next after one that fails.
func (p *program) updateCollections(ctx context.Context, names []string, options engine.CrawlOptions) (failure error) {
	all, err := p.engine.Library().Collections.List(ctx)
	if len(names) > 0 || len(all) == 0 {
		// With no name and no collections, the lookup's error says that there are none.
		var named library.Collection
		named, err = p.engine.Collection(ctx, strings.Join(names, ""))
		all = []library.Collection{named}
	}
	if err != nil {
		return err
	}
	for _, c := range all {
		failure = errors.Join(failure, p.crawl(ctx, func(observe func(engine.CrawlReport)) (engine.CrawlReport, error) {
			return p.engine.UpdateCollection(ctx, c, options, observe)
		}))
		if ctx.Err() != nil {
			return failure
		}
	}
	for _, c := range all {
		if err := p.indexKept(ctx, c.ID); err != nil {
			return err
		}
	}
	return failure
}

// crawl shows a run's progress, and then what it did.
func (p *program) crawl(
	ctx context.Context, run func(observe func(engine.CrawlReport)) (engine.CrawlReport, error),
) error {
	meter := p.newMeter()
	report, err := run(func(r engine.CrawlReport) {
		meter.show(r.Checked, r.Total(), r.Collection.Name+": "+r.Progress())
	})
	meter.clear()
	for _, failure := range report.Failures[:min(len(report.Failures), maxListed)] {
		p.warn(failure.String())
	}
	if more := len(report.Failures) - maxListed; more > 0 {
		p.warn(fmt.Sprint(more, " more failed."))
	}
	c := report.Collection
	switch {
	case err != nil && c.ID == 0:
		return err
	case report.Refused:
		p.warn(wire.AsError(err).Message)
		p.warn(fmt.Sprintf("Stopped. %s Try again later or, if the change is real, take it with: "+
			"forage library update %s --accept", report.Standing(), c.Name))
		return reported{err}
	case err != nil:
		if ctx.Err() == nil {
			p.warn(wire.AsError(err).Message)
		}
		p.warn(fmt.Sprintf("Stopped. %s Go on with: forage library update %s", report.Standing(), c.Name))
		return reported{err}
	}
	var out strings.Builder
	if report.IsUpdate {
		listPages(&out, "added", report.Added)
		listPages(&out, "changed", report.Changed)
		listPages(&out, "removed", report.Removed)
	}
	fmt.Fprintln(&out, report.Summary())
	for _, note := range report.Notes() {
		fmt.Fprintln(&out, note)
	}
	if !report.IsUpdate {
		fmt.Fprintf(&out, "Search it offline with: forage search -p library --domain %s WORDS\n", c.Name)
	} else if len(report.Changed)+len(report.Removed) > 0 {
		fmt.Fprintf(&out, "Take it back with: forage library undo %s\n", c.Name)
	}
	return p.printPlain(clean.Text(out.String()))
}

func listPages(out io.Writer, what string, urls []string) {
	for _, url := range urls[:min(len(urls), maxListed)] {
		fmt.Fprintf(out, "%-8s %s\n", what, url)
	}
	if more := len(urls) - maxListed; more > 0 {
		fmt.Fprintf(out, "%-8s %d more\n", what, more)
	}
}

func (p *program) listCollections(all []library.Collection) error {
	if len(all) == 0 {
		return nil
	}
	table := tabwriter.NewWriter(p.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "COLLECTION\tPAGES\tSIZE\tUPDATED\tFROM")
	for _, c := range all {
		updated := c.UpdatedAt.Format(listedTime)
		if c.Unfinished {
			updated = "unfinished"
		}
		fmt.Fprintf(table, "%s\t%d\t%s\t%s\t%s\n", c.Name, c.Pages, humanize.IBytes(uint64(c.Bytes)), updated, c.Source())
	}
	fmt.Fprintln(table)
	return table.Flush()
}
