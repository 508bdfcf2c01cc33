// Package cli is forage's command line: the plain commands, the headless mode, and the way into the app.
package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"forage/engine"
	"forage/providers/clean"
	"forage/providers/wire"
	"forage/settings"
)

const (
	exitOK          = 0
	exitFailed      = 1
	exitInvalid     = 2
	exitInterrupted = 130
)

// program is what every command shares.
type program struct {
	engine         *engine.Engine
	stdin          *os.File
	stdout, stderr *os.File
	// started is set once a command's arguments have been accepted.
	started bool

	session   string
	trusted   optionalBool
	briefFile string
}

// reported wraps a failure that the command has already told the user about.
type reported struct{ error }

func (r reported) Unwrap() error { return r.error }

// Run executes a command line and returns the exit code.
func Run(args []string) int {
	keepHeapFloor()
	ctx, stop := cancelOnSignal()
	defer stop()
	p := &program{engine: engine.New(settings.Env{}), stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr}
	rest, headless := cutToolFlag(args)
	defer func() {
		if err := errors.Join(p.closeLibrary(ctx, headless || slices.Contains(args, "mcp")), p.engine.Close()); err != nil {
			p.warn(err.Error())
		}
	}()
	p.startDebugLog()
	if headless {
		return p.exitCode(ctx, p.headless(ctx, rest))
	}
	root := p.rootCommand()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	if err != nil && !p.started {
		cause := strings.Replace(strings.TrimRight(err.Error(), ".\n"), "\n\nDid you mean this?\n", ". The nearest is:", 1)
		err = engine.Invalidf("%s. See `%s --help`.", cause, command.CommandPath())
	}
	return p.exitCode(ctx, err)
}

func (p *program) exitCode(ctx context.Context, err error) int {
	switch {
	case err == nil, isClosedPipe(err, runtime.GOOS):
		return exitOK
	case ctx.Err() != nil:
		return exitInterrupted
	case !errors.As(err, new(reported)):
		p.warn(wire.AsError(err).Message)
	}
	if engine.IsInvalid(err) {
		return exitInvalid
	}
	return exitFailed
}

func (p *program) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "forage",
		Short: "Web research in the terminal, for you and your coding agent",
		Long: `forage searches, reads and keeps the web, for you and your coding agent.
With no command it opens the full-screen app.`,
		Example: `  forage
  forage open asyncio timeout
  forage search -p tavily,brave --recency week go generics
  forage fetch go.dev/doc/effective_go --find channels
  forage --tool search '{"query":"tide tables","providers":["auto"]}'`,
		Version:          wire.Version,
		SilenceErrors:    true,
		SilenceUsage:     true,
		PersistentPreRun: func(*cobra.Command, []string) { p.started = true },
		RunE:             func(cmd *cobra.Command, _ []string) error { return p.startApp(cmd.Context()) },
	}
	root.SetVersionTemplate("forage {{.Version}}\n")
	root.Flags().Bool("tool", false, "headless mode: --tool NAME [JSON] runs one call, --tool list lists the tools,\n"+
		"and --tool alone serves JSON lines on stdin")
	p.hostFlags(root.PersistentFlags())
	root.AddCommand(p.openCommand(), p.searchCommand(), p.fetchCommand(), p.askCommand(), p.libraryCommand())
	root.AddCommand(p.settingsCommand(), p.keysCommand(), p.modelCommand(), p.piCommand(), p.mcpCommand())
	// Unless it can be run, cobra answers a wrong shell's name with help and success, which would be saved as the script.
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	completion.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	return root
}

// caller is the user at the terminal.
func (p *program) caller() engine.Caller {
	return engine.Caller{Session: p.session, Project: settings.Project{HostTrust: p.trusted.value}}
}

func (p *program) warn(lines ...string) {
	for _, line := range lines {
		fmt.Fprintln(p.stderr, "forage:", clean.Line(line))
	}
}

func (p *program) startDebugLog() {
	path := strings.TrimSpace(os.Getenv("FORAGE_DEBUG_LOG"))
	if path == "" {
		return
	}
	file, err := os.OpenFile(p.engine.Env().ExpandHome(path), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		p.warn(fmt.Sprintf("There is no debug log (%v). Point FORAGE_DEBUG_LOG at a file that can be written.", err))
		return
	}
	slog.SetDefault(slog.New(slog.NewTextHandler(file, &slog.HandlerOptions{Level: slog.LevelDebug})).
		With("pid", os.Getpid()))
}
