package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"forage/engine"
	"forage/engine/library"
	"forage/engine/meaning"
	"forage/providers/clean"
)

func (p *program) modelCommand() *cobra.Command {
	status := func(*cobra.Command, []string) error { return p.printModelStatus() }
	group := &cobra.Command{
		Use:   "model",
		Short: "Install or remove the model that finds passages by meaning",
		Long: fmt.Sprintf(`With the model, a question in your own words finds passages that put it
differently. It is %s (English, %s), and runs on this machine.
FORAGE_MODEL_DIR names its folder, and HF_ENDPOINT the hub that it comes from.`,
			engine.ModelName(), engine.ModelSize()),
		Args: cobra.NoArgs,
		RunE: status,
	}
	group.AddCommand(
		&cobra.Command{Use: "status", Short: "Say where it is, and whether it can be used", Args: cobra.NoArgs, RunE: status},
		&cobra.Command{
			Use: "install", Short: "Download it, or what is missing or damaged", Args: cobra.NoArgs,
			RunE: func(cmd *cobra.Command, _ []string) error { return p.installModel(cmd.Context()) },
		},
		&cobra.Command{
			Use: "remove", Short: "Delete its files", Args: cobra.NoArgs,
			RunE: func(*cobra.Command, []string) error { return p.say(p.engine.RemoveModel()) },
		},
	)
	return group
}

func (p *program) printModelStatus() error {
	status := p.engine.ModelStatus()
	next := map[engine.ModelState]string{
		engine.ModelInstalled: "When a question's words find nothing sure, passages are found by meaning.",
		engine.ModelAbsent:    "Questions are matched by their words alone. `forage model install` downloads it.",
		engine.ModelPartial:   "Questions are matched by their words alone. `forage model install` resumes.",
		engine.ModelUnusable:  "Questions are matched by their words alone. `forage model install` mends it.",
	}[status.State]
	_, err := fmt.Fprintf(p.stdout, "Model:   %s (English, %s)\nFolder:  %s\nStatus:  %s\n\n%s\n",
		engine.ModelName(), engine.ModelSize(), clean.Line(status.Dir), clean.Line(status.String()), next)
	return err
}

func (p *program) installModel(ctx context.Context) error {
	meter := p.newMeter()
	changed, err := p.engine.InstallModel(ctx, func(progress meaning.Progress) {
		if progress.Waiting {
			meter.show(0, 0, "Waiting for another forage that is installing the model · ctrl+c stops")
			return
		}
		meter.show(int(progress.Done), int(progress.Total), fmt.Sprintf("Downloading the model: %s of %s · ctrl+c stops",
			humanize.Bytes(uint64(progress.Done)), engine.ModelSize()))
	})
	meter.clear()
	if err != nil {
		if ctx.Err() != nil {
			p.warn("Stopped. `forage model install` goes on from there.")
		}
		return err
	}
	dir := p.engine.Env().ShortPath(p.engine.Model().Dir())
	if !changed {
		return p.say(fmt.Sprintf("The model is already installed in %s.", dir), nil)
	}
	if err := p.say(fmt.Sprintf("Installed the model in %s.", dir), nil); err != nil {
		return err
	}
	collections, _ := p.engine.Library().Collections.List(ctx) // the install stands even if the library is unreadable
	if slices.ContainsFunc(collections, func(c library.Collection) bool { return c.Pages > 0 }) {
		return p.say("`forage library index` makes the pages that you have kept searchable by meaning.", nil)
	}
	return nil
}

// mentionModel tells a person who has no usable model how to get it.
func (p *program) mentionModel() {
	switch status := p.engine.ModelStatus(); status.State {
	case engine.ModelInstalled:
	case engine.ModelUnusable:
		p.warn(status.Detail + " To find by meaning again, run `forage model install`.")
	default:
		p.warn("To find by meaning as well as by words, run `forage model install` (" + engine.ModelSize() + ").")
	}
}
