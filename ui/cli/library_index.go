package cli

import (
	"context"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"forage/engine/library"
	"forage/providers/wire"
)

func (p *program) indexCommand() *cobra.Command {
	return &cobra.Command{
		Use: "index", Short: "Have the model read the library, so that it can be searched by meaning",
		Long: `Has the model read the pages that it has not. keep, update and the app do so by themselves.
If it is stopped, the same command goes on. Until a page is indexed, it is found by its words.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			pages, err := p.index(cmd.Context(), 0)
			if pages > 0 {
				return err
			}
			return p.say("There is nothing left to index.", err)
		},
	}
}

// indexKept follows a crawl, whose pages are safe, so that only being stopped makes it fail.
func (p *program) indexKept(ctx context.Context, collection int64) error {
	if !p.engine.Model().Installed() {
		return nil
	}
	_, err := p.index(ctx, collection)
	if err != nil && ctx.Err() == nil {
		p.warn("The pages are kept, but not indexed by meaning. " + wire.AsError(err).Message)
		return nil
	}
	return err
}

// index shows its progress, and then says how many pages it read, if any.
func (p *program) index(ctx context.Context, collection int64) (pages int, _ error) {
	meter := p.newMeter()
	made, err := p.engine.Index(ctx, collection, func(progress library.Indexing) {
		meter.show(progress.Done, progress.Total, "Indexing by meaning: "+progress.String()+" · ctrl+c stops")
	})
	meter.clear()
	if err != nil && ctx.Err() != nil {
		p.warn("Stopped. The rest is found by words. Go on with: forage library index")
		return made.Pages, reported{err}
	}
	if made.Pages == 0 {
		return 0, err
	}
	count := humanize.Comma(int64(made.Pages)) + " " + english.PluralWord(made.Pages, "page", "")
	return made.Pages, p.say("Indexed "+count+". You can ask in your own words.", err)
}
