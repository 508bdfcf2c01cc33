package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime"

	"golang.org/x/term"

	"forage/engine"
	"forage/providers/wire"
)

// unlocking repeats a fetch with a password from the person, for as long as it fails for want of one.
func (p *program) unlocking(
	ctx context.Context, fetch func(password string) (engine.FetchReport, error),
) (engine.FetchReport, error) {
	report, err := fetch("")
	for told := "This PDF needs a password."; err != nil && wire.AsError(err).Locked; told = "That password is wrong." {
		p.showProgress("")
		password, problem := askPassword(ctx, told)
		if problem != nil {
			return report, problem
		}
		report, err = fetch(password)
	}
	return report, err
}

// askPassword uses the controlling terminal, since the standard streams may all be pipes.
func askPassword(ctx context.Context, told string) (string, error) {
	keyboardName, screenName := "/dev/tty", "/dev/tty"
	if runtime.GOOS == "windows" {
		keyboardName, screenName = "CONIN$", "CONOUT$"
	}
	keyboard, keyboardErr := os.OpenFile(keyboardName, os.O_RDWR, 0)
	screen, screenErr := os.OpenFile(screenName, os.O_RDWR, 0)
	defer keyboard.Close()
	defer screen.Close()
	if keyboardErr != nil || screenErr != nil {
		return "", wire.Fail(wire.Auth,
			"This PDF needs a password, and there is no terminal to ask on. Run the command in one.")
	}
	password, _ := readHidden(ctx, keyboard, screen, told+" Password")
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case len(password) == 0:
		return "", wire.Fail(wire.Auth, "No password was given, so the PDF was not read. Ask its sender for one.")
	}
	return string(password), nil
}

// readHidden asks for a line that is not shown as it is typed.
func readHidden(ctx context.Context, keyboard *os.File, screen io.Writer, label string) ([]byte, error) {
	descriptor := int(keyboard.Fd())
	if state, err := term.GetState(descriptor); err == nil {
		// After ctrl+c the read is still under way, with the echo off.
		defer func() { _ = term.Restore(descriptor, state) }()
	}
	fmt.Fprintf(screen, "%s (hidden): ", label)
	defer fmt.Fprintln(screen)
	return unlessCancelled(ctx, func() ([]byte, error) { return term.ReadPassword(descriptor) })
}
