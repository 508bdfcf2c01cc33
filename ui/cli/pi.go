package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/spf13/cobra"

	"forage/ui/internal/pi"
)

func (p *program) piCommand() *cobra.Command {
	group := &cobra.Command{
		Use:   "pi",
		Short: "Add forage's tools and commands to the Pi coding agent, or remove them",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	group.AddCommand(
		&cobra.Command{
			Use: "install", Short: "Write the extension into Pi's folder", Args: cobra.NoArgs, RunE: p.installExtension,
		},
		&cobra.Command{
			Use: "uninstall", Short: "Remove the extension; settings, keys and the library stay", Args: cobra.NoArgs,
			RunE: p.uninstallExtension,
		},
	)
	return group
}

func (p *program) installExtension(*cobra.Command, []string) error {
	binary, err := ownPath()
	if err != nil {
		return fmt.Errorf("forage cannot tell where it is installed (%w). Run it by its full path.", err)
	}
	replaced, err := pi.Install(binary)
	if err != nil {
		return err
	}
	verb := "Installed"
	if replaced {
		verb = "Updated"
	}
	_, err = fmt.Fprintf(p.stdout, `%s %s, which runs %s.
Start Pi, or run /reload in it. Its model can then search and fetch, and you have:

  /forage [query]           search and read for yourself
  /search                   add provider keys (none is needed to start)
  /codex-search-settings    set up Codex search
`, verb, p.engine.Env().ShortPath(pi.Path()), p.engine.Env().ShortPath(binary))
	p.mentionModel()
	return err
}

func (p *program) uninstallExtension(*cobra.Command, []string) error {
	removed, err := pi.Uninstall()
	if err != nil {
		return err
	}
	message := "There is no extension at %s, so nothing was removed.\n"
	if removed {
		message = "Removed %s. Your settings, keys, adapters and library are as they were.\n"
	}
	_, err = fmt.Fprintf(p.stdout, message, p.engine.Env().ShortPath(pi.Path()))
	return err
}

// ownPath prefers the name that forage was run by. That is often a link which a package manager
// keeps across upgrades, while the file behind it moves.
func ownPath() (string, error) {
	path, err := exec.LookPath(os.Args[0])
	if err != nil {
		return os.Executable()
	}
	return filepath.Abs(path)
}
