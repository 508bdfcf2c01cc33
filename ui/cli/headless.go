package cli

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"forage/engine"
	"forage/engine/tool"
)

// listName asks for the tool list where a tool's name would stand.
const listName = "list"

const headlessHelp = `Headless mode, for programs.

Usage:
  forage --tool list          print the tools enabled here, with their schemas
  forage --tool NAME [JSON]   run one call; without JSON, read the arguments from stdin
  forage --tool               serve calls as JSON lines until stdin ends

Flags:
`

// cutToolFlag takes --tool out of the arguments. It is found before the commands are,
// because tools and commands share names. After a command's name, it is left for that command.
func cutToolFlag(args []string) (rest []string, found bool) {
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		return args, false
	}
	for i, arg := range args {
		if name, ok := strings.CutPrefix(arg, "--tool="); ok {
			return slices.Concat(args[:i], []string{name}, args[i+1:]), true
		} else if arg == "--tool" {
			return slices.Concat(args[:i], args[i+1:]), true
		} else if arg == "--" {
			break
		}
	}
	return args, false
}

func (p *program) headless(ctx context.Context, args []string) error {
	flags := pflag.NewFlagSet("forage --tool", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	p.hostFlags(flags)
	_ = flags.MarkHidden("brief")
	err := flags.Parse(args)
	caller := p.caller()
	caller.Agent = true
	switch {
	case errors.Is(err, pflag.ErrHelp):
		_, err := io.WriteString(p.stdout, headlessHelp+flags.FlagUsages())
		return err
	case err != nil:
		return p.printResult(tool.Failure(engine.Invalidf("%v. See `forage --tool --help`.", err)))
	case flags.NArg() == 0:
		return serve(ctx, p.engine, caller, p.stdin, p.stdout)
	case flags.NArg() > 2:
		return p.printResult(tool.Failure(
			engine.Invalidf("--tool takes a name and one JSON argument. Put the JSON in quotes.")))
	case flags.Arg(0) == listName:
		return writeJSON(p.stdout, tool.List(p.engine, caller))
	}
	arguments := []byte(flags.Arg(1))
	if flags.NArg() == 1 {
		arguments, err = p.readArguments(ctx)
		if err != nil {
			return p.printResult(tool.Failure(err))
		}
	}
	return p.printResult(tool.Run(ctx, p.engine, tool.Call{Name: flags.Arg(0), Arguments: arguments, Caller: caller}))
}

func (p *program) readArguments(ctx context.Context) ([]byte, error) {
	if isTerminal(p.stdin) {
		return nil, engine.Invalidf("Give the arguments as JSON after the tool's name, or pipe them in.")
	}
	return readUntilDone(ctx, transform.NewReader(p.stdin, unicode.BOMOverride(transform.Nop)), tool.MaxArgumentBytes+1)
}

// readUntilDone reads up to limit bytes, and gives up when ctx ends, which a read of stdin would not.
func readUntilDone(ctx context.Context, in io.Reader, limit int64) ([]byte, error) {
	return unlessCancelled(ctx, func() ([]byte, error) { return io.ReadAll(io.LimitReader(in, limit)) })
}

func (p *program) printResult(result tool.Result) error {
	if err := writeJSON(p.stdout, result); err != nil || !result.IsError {
		return err
	}
	return reported{result.Err}
}
