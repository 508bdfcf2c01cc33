package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"forage/engine"
	"forage/providers/clean"
	"forage/settings"
)

const maxKeyBytes = 16 << 10

// keysRun is the work of a keys command, given the providers that its arguments name.
type keysRun func(ctx context.Context, setup engine.Setup, named []engine.Service) error

func (p *program) keysCommand() *cobra.Command {
	// Cobra's own refusals repeat the extra argument, which may be a key.
	oneName := func(_ *cobra.Command, args []string) error {
		if len(args) != 1 {
			return errors.New("Give one provider's name. A key is read from a hidden prompt or stdin, never from an argument")
		}
		return nil
	}
	var yes bool
	check := p.keysSubcommand("check [NAME...]", "Try keys, and show the time taken and any quota left",
		cobra.ArbitraryArgs,
		func(ctx context.Context, setup engine.Setup, named []engine.Service) error {
			return p.checkKeys(ctx, setup, named, yes)
		})
	check.Flags().BoolVarP(&yes, "yes", "y", false, "also run the checks that spend a request, without asking")
	set := p.keysSubcommand("set NAME", "Store a key, read from a hidden prompt or stdin", oneName, p.setKey)
	set.Example = "  forage keys set brave\n  pass show brave | forage keys set brave"

	cmd := p.keysSubcommand("keys", "List, store, clear and check API keys", func(_ *cobra.Command, args []string) error {
		if len(args) > 0 {
			return errors.New("Give list, set, clear, check or move")
		}
		return nil
	}, p.listKeys)
	cmd.ValidArgsFunction = cobra.NoFileCompletions
	cmd.AddCommand(
		p.keysSubcommand("list", "Show each provider, and where its key comes from", cobra.NoArgs, p.listKeys),
		set,
		p.keysSubcommand("clear NAME", "Remove a stored key", oneName,
			func(ctx context.Context, _ engine.Setup, named []engine.Service) error {
				return p.say(named[0].ClearKey(ctx))
			}),
		check,
		p.keysSubcommand("move [NAME...]", "Move keys from the settings file into the OS keyring",
			cobra.ArbitraryArgs, p.moveKeys),
	)
	return cmd
}

func (p *program) keysSubcommand(use, short string, accepts cobra.PositionalArgs, run keysRun) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Args: accepts,
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			setup, _ := p.engine.Setup()
			return engine.Names(takingKeys(setup)), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, names []string) error {
			setup, err := p.engine.Setup()
			if err != nil {
				return err
			}
			p.warn(setup.Warnings...)
			var named []engine.Service
			for _, name := range names {
				service, found := setup.Service(name)
				if !found || service.KeyVariable == "" && (cmd.Name() != "check" || service.Checker == nil) {
					return engine.Invalidf("That is not a provider that takes a key. Name one of: %s.",
						strings.Join(engine.Names(takingKeys(setup)), ", "))
				}
				named = append(named, service)
			}
			ctx := cmd.Context()
			if isTerminal(p.stdin) {
				ctx = settings.AllowPrompt(ctx)
			}
			return run(ctx, setup, named)
		},
	}
}

func takingKeys(setup engine.Setup) []engine.Service {
	return slices.DeleteFunc(slices.Clone(setup.Services), func(service engine.Service) bool {
		return service.KeyVariable == ""
	})
}

func (p *program) listKeys(_ context.Context, setup engine.Setup, _ []engine.Service) error {
	table := tabwriter.NewWriter(p.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "PROVIDER\tCAN\tSTATE\tVARIABLE\tGET A KEY")
	for _, s := range setup.Services {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", clean.Line(s.Name), s.Abilities(), s.State(),
			cmp.Or(clean.Line(s.KeyVariable), "-"), cmp.Or(s.KeyURL, "-"))
	}
	return table.Flush()
}

func (p *program) setKey(ctx context.Context, setup engine.Setup, named []engine.Service) error {
	service := named[0]
	key, err := p.readKey(ctx, service)
	switch {
	case err != nil:
		return fmt.Errorf("The key was not read (%w). Try again.", err)
	case len(key) > maxKeyBytes:
		return engine.Invalidf("That is over %d KiB, too long for a key. Give the key on its own.", maxKeyBytes>>10)
	}
	told, err := service.StoreKey(ctx, string(key))
	if errors.Is(err, settings.ErrNotAKey) {
		return engine.Invalid(err)
	}
	if _, needed := setup.OrderToJoin(service); err == nil && needed {
		defer p.warn(fmt.Sprintf("auto does not use %s. "+
			"Name it with -p, or add it to the order in `forage settings providers`.", service.Name))
	}
	return p.say(told, err)
}

func (p *program) readKey(ctx context.Context, service engine.Service) ([]byte, error) {
	if !isTerminal(p.stdin) {
		return readUntilDone(ctx, p.stdin, maxKeyBytes+1)
	}
	if service.KeyURL != "" {
		fmt.Fprintln(p.stderr, "Get a key at", service.KeyURL)
	}
	return readHidden(ctx, p.stdin, p.stderr, clean.Line(service.Label)+" key")
}

func (p *program) moveKeys(ctx context.Context, setup engine.Setup, named []engine.Service) error {
	if len(named) == 0 {
		named = setup.KeysInFile()
	}
	return p.say(engine.MoveKeys(ctx, named))
}

func (p *program) checkKeys(ctx context.Context, setup engine.Setup, services []engine.Service, yes bool) error {
	if len(services) == 0 {
		services = setup.Checkable()
		if len(services) == 0 {
			return p.say("No provider has a key to check. Add one with `forage keys set NAME`.", nil)
		}
	}
	free, billed := engine.SplitBilled(services)
	if len(billed) > 0 && !yes && !p.agrees(ctx, engine.BilledQuestion(billed)) {
		skipped := fmt.Sprintf("Not checked, as it would spend a request: %s. Add --yes to allow that.",
			strings.Join(engine.Names(billed), ", "))
		services = free
		if len(free) == 0 {
			return engine.Invalidf("%s", skipped)
		}
		defer p.warn(skipped)
	}
	var outcomes sync.Map
	p.showProgress("Checking " + strings.Join(engine.Names(services), ", "))
	setup.Check(ctx, services, func(outcome engine.Outcome[string]) { outcomes.Store(outcome.Provider, outcome) })
	p.showProgress("")
	if ctx.Err() != nil {
		return ctx.Err()
	}
	var failure error
	table := tabwriter.NewWriter(p.stdout, 0, 0, 2, ' ', 0)
	for _, service := range services {
		stored, _ := outcomes.Load(service.Name)
		outcome := stored.(engine.Outcome[string])
		verdict, detail := "ok", cmp.Or(outcome.Value, service.State())
		p.warn(outcome.Notes...)
		if outcome.Err != nil {
			verdict, detail, failure = string(outcome.Err.Kind), outcome.Err.Message, reported{outcome.Err}
		}
		fmt.Fprintf(table, "%s\t%s\t%d ms\t%s\n", clean.Line(service.Name), verdict, outcome.Took.Milliseconds(), detail)
	}
	return cmp.Or(table.Flush(), failure)
}

// say prints what a command did, unless it failed.
func (p *program) say(told string, err error) error {
	if err == nil {
		_, err = fmt.Fprintln(p.stdout, clean.Line(told))
	}
	return err
}

// agrees asks a yes-or-no question. With nobody at a terminal, the answer is no.
func (p *program) agrees(ctx context.Context, question string) bool {
	if !isTerminal(p.stdin) {
		return false
	}
	fmt.Fprint(p.stderr, clean.Line(question), " [y/N] ")
	answer, _ := unlessCancelled(ctx, func() ([]byte, error) { return bufio.NewReader(p.stdin).ReadBytes('\n') })
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(string(answer))))
}

// unlessCancelled lets ctrl+c end the wait for stdin, which cannot itself be interrupted.
func unlessCancelled(ctx context.Context, read func() ([]byte, error)) ([]byte, error) {
	var (
		input []byte
		done  = make(chan error, 1)
	)
	go func() {
		var err error
		input, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return input, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
