package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"forage/engine"
	"forage/providers/browser"
	"forage/providers/clean"
	"forage/providers/programs"
	"forage/settings"
	"forage/ui"
	"forage/ui/internal/panes/settingspane"
)

func (p *program) settingsCommand() *cobra.Command {
	var sections []string
	for _, name := range settingspane.Sections {
		sections = append(sections, strings.ToLower(name))
	}
	cmd := &cobra.Command{
		Use:       "settings [" + strings.Join(sections, "|") + "]",
		Short:     "Open the settings screen",
		Long:      "Opens the settings screen, on a section if one is named. In a pipe it prints the status.",
		ValidArgs: sections,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 || len(args) == 1 && !slices.Contains(sections, strings.ToLower(args[0])) {
				return fmt.Errorf("Give status, reset or a section (%s), not %q", strings.Join(sections, ", "),
					strings.Join(args, " "))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if !isTerminal(p.stdout) {
				return p.printStatus(false)
			}
			return p.runApp(cmd.Context(), ui.Options{Pane: "settings", Input: strings.Join(args, "")})
		},
	}
	cmd.AddCommand(&cobra.Command{
		Use:       "status [codex]",
		Short:     "Print the settings in force, and where each comes from",
		ValidArgs: []string{"codex"},
		Args:      cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs),
		RunE:      func(_ *cobra.Command, args []string) error { return p.printStatus(len(args) == 1) },
	}, p.resetCommand())
	return cmd
}

// printStatus shows what it can even when a file is bad, and then fails with that file's fault.
func (p *program) printStatus(codexOnly bool) error {
	codex, codexErr := settings.LoadCodex(p.caller().Project)
	var (
		setup    engine.Setup
		setupErr error
		out      strings.Builder
	)
	section := func(heading string, facts []engine.Fact) {
		width := 0
		for _, fact := range facts {
			width = max(width, len(fact.Name))
		}
		fmt.Fprintf(&out, "%s:\n", clean.Line(heading))
		for _, fact := range facts {
			if fact.Origin != "" {
				fact.Value += " (" + fact.Origin + ")"
			}
			fmt.Fprintf(&out, "  %-*s = %s\n", width, clean.Line(fact.Name), clean.Line(fact.Value))
		}
		out.WriteString("\n")
	}
	section("Codex settings", engine.CodexFacts(codex))
	section("Sources (env > project > home)", engine.CodexSources(codex))
	account, err := engine.CodexAccount(p.caller())
	who := account.String()
	if err != nil {
		who = err.Error()
	}
	section("Access", []engine.Fact{{Name: "account", Value: who}, {Name: "trust", Value: codex.Trust.Reason()}})
	if !codexOnly {
		setup, setupErr = p.engine.Setup()
		section("General settings, in "+p.engine.Env().ShortPath(p.engine.Env().ConfigPath()), setup.Facts())
		model := p.engine.ModelStatus()
		section("Finding by meaning", []engine.Fact{{Name: "model", Value: model.String(), Origin: model.Dir}})
		section("Optional programs", programFacts(p.engine.Env()))
	}
	if _, err := fmt.Fprintln(p.stdout, strings.TrimSpace(out.String())); err != nil {
		return err
	}
	p.warn(slices.Concat(codex.Warnings, setup.Warnings)...)
	var faults []error
	for _, fault := range []error{codexErr, setupErr} {
		if fault != nil {
			p.warn(fault.Error())
			faults = append(faults, fault)
		}
	}
	if len(faults) > 0 {
		return reported{engine.Invalid(errors.Join(faults...))}
	}
	return nil
}

func programFacts(env settings.Env) (facts []engine.Fact) {
	for _, optional := range programs.All() {
		value, err := optional.Find(env)
		if err != nil {
			value = err.Error()
		} else if optional == programs.Chromium {
			config, _ := env.Load() // its faults are reported apart
			if lack := browser.Lacks(config); lack != nil {
				value += ", but it will not run. " + lack.Message
			}
		}
		facts = append(facts, engine.Fact{Name: string(optional), Value: value})
	}
	return facts
}

func (p *program) resetCommand() *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:       "reset [project|home]",
		Short:     "Delete the project's or the home Codex file, asking first",
		ValidArgs: []string{string(settings.ScopeProject), string(settings.ScopeHome)},
		Args:      cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs),
		RunE: func(cmd *cobra.Command, args []string) error {
			if yes && len(args) == 0 || !yes && !isTerminal(p.stdin) {
				return engine.Invalidf("reset asks before it deletes a file. " +
					"Run it in a terminal, or name the file: `forage settings reset home --yes`.")
			}
			scopes := []settings.Scope{settings.ScopeHome}
			if len(args) == 1 {
				scopes[0] = settings.Scope(args[0])
			} else if p.caller().Project.Trust().Trusted {
				scopes = slices.Insert(scopes, 0, settings.ScopeProject)
			}
			for _, scope := range scopes {
				if err := p.reset(cmd.Context(), scope, yes); err != nil {
					return err
				}
			}
			return nil
		},
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "delete the named file without asking")
	return cmd
}

func (p *program) reset(ctx context.Context, scope settings.Scope, yes bool) error {
	project := p.caller().Project
	codex, _ := settings.LoadCodex(project) // a bad file is a good reason to reset
	layer := codex.Layer(scope)
	if scope == settings.ScopeProject && !codex.Trust.Trusted {
		return engine.Invalidf("The project's file is left alone. %s", codex.Trust.Reason())
	}
	switch {
	case !layer.Exists:
		return p.say(fmt.Sprintf("There is no %s file to delete.", scope), nil)
	case !yes && !p.agrees(ctx, "Delete "+layer.Path+"?"):
		return p.say("Kept "+layer.Path+".", ctx.Err())
	}
	return p.say(engine.ResetCodex(project, scope))
}
