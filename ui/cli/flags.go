package cli

import (
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"forage/engine"
	"forage/engine/tool"
)

// hostFlags are how a host such as Pi passes on what it knows.
func (p *program) hostFlags(flags *pflag.FlagSet) {
	flags.StringVar(&p.session, "session", "",
		"a host's `id` for its session, which scopes Codex page refs and the agent's timeline")
	flags.Var(&p.trusted, "project-trusted", "the host's decision about this folder's settings file")
	flags.Lookup("project-trusted").NoOptDefVal = "true"
	flags.StringVar(&p.briefFile, "brief", "", "on leaving the app, write what was pinned to this `file`")
}

// optionalBool is a flag that tells unset from false.
type optionalBool struct{ value *bool }

func (b *optionalBool) Type() string { return "bool" }

func (b *optionalBool) String() string { return strconv.FormatBool(b.value != nil && *b.value) }

func (b *optionalBool) Set(text string) error {
	value, err := strconv.ParseBool(text)
	b.value = &value
	return err
}

// providersFlag adds -p, completed with the providers that are usable now.
func (p *program) providersFlag(cmd *cobra.Command, names *[]string, method engine.Method) {
	cmd.Flags().StringSliceVarP(names, "providers", "p", []string{engine.Auto},
		"the providers to ask, or auto for your fallback order")
	_ = cmd.RegisterFlagCompletionFunc("providers",
		func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
			setup, _ := p.engine.Setup()
			earlier := typed[:strings.LastIndex(typed, ",")+1]
			choices := engine.Names(setup.Usable(method))
			for i, name := range choices {
				choices[i] = earlier + name
			}
			if earlier == "" {
				choices = append(choices, engine.Auto)
			}
			return choices, cobra.ShellCompDirectiveNoFileComp
		})
}

// questions tidies the values of --find.
func (p *program) questions(given []string) []string {
	asked, note := tool.Questions(given)
	if note != "" {
		p.warn("--" + note + ".")
	}
	return asked
}

// needs refuses a command without arguments, saying what it wants.
func needs(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if strings.TrimSpace(strings.Join(args, "")) == "" {
			return engine.Invalidf("%s needs %s", cmd.Name(), what)
		}
		return nil
	}
}
