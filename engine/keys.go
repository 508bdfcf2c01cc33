package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"forage/providers"
	"forage/providers/wire"
	"forage/settings"
)

// Abilities reads as "search, fetch".
func (s Service) Abilities() string {
	var methods []string
	for _, method := range []Method{SearchMethod, FetchMethod} {
		if s.Can(method) {
			methods = append(methods, string(method))
		}
	}
	return strings.Join(methods, ", ")
}

// State says in a few words how the provider is reached, or what it lacks.
func (s Service) State() string {
	switch {
	case s.isBrowser() && s.Problem() != nil && s.Problem().Kind == wire.Refused:
		return "off for root"
	case s.isBrowser() && s.Problem() != nil:
		return "needs Chromium"
	case s.Problem() != nil && s.Problem().Kind == wire.Auth:
		return "needs a key"
	case s.Problem() != nil:
		return "needs a URL"
	case s.KeySource == settings.InKeyring:
		return "stored in the keyring"
	case s.KeySource == settings.InFile:
		return "stored in the file"
	case s.KeySource == settings.InCommand:
		return "from a command"
	case s.KeySource == settings.InEnvironment:
		return "environment"
	case s.KeyVariable != "":
		return "keyless"
	}
	return "ready"
}

// HasStoredKey reports a key that forage keeps, in the keyring or the file.
func (s Service) HasStoredKey() bool {
	return s.KeySource == settings.InKeyring || s.KeySource == settings.InFile
}

// Checkable lists the providers that the user has set up, with a key or an instance, and that have a check.
func (s Setup) Checkable() []Service {
	return slices.DeleteFunc(slices.Clone(s.Services), func(service Service) bool {
		return service.Checker == nil ||
			service.KeySource == settings.NoKey && (service.Address != providers.RequiredAddress || service.BaseURL == "")
	})
}

// KeysInFile lists the providers whose key is read from the settings file.
func (s Setup) KeysInFile() []Service {
	return slices.DeleteFunc(slices.Clone(s.Services), func(service Service) bool {
		return service.KeySource != settings.InFile
	})
}

// OrderToJoin is the fallback order that a provider needs a place in to be used at all. One that can
// search joins only that order, since a place in the other would send it every URL.
func (s Setup) OrderToJoin(service Service) (method Method, needed bool) {
	method = FetchMethod
	if service.Can(SearchMethod) {
		method = SearchMethod
	}
	return method, !slices.ContainsFunc(s.Order(method), func(name string) bool {
		return strings.EqualFold(name, service.Name)
	})
}

// SplitBilled separates the providers whose check is free from those whose check spends a request.
func SplitBilled(services []Service) (free, billed []Service) {
	for _, service := range services {
		if service.CheckIsBilled && service.Problem() == nil {
			billed = append(billed, service)
		} else {
			free = append(free, service)
		}
	}
	return free, billed
}

// BilledQuestion asks whether to go on with checks that cost something.
func BilledQuestion(billed []Service) string {
	return fmt.Sprintf("A check spends one billed request at: %s. Go on?", strings.Join(Names(billed), ", "))
}

// StoreKey saves a key as it was pasted, and says where it went.
func (s Service) StoreKey(ctx context.Context, pasted string) (message string, err error) {
	// People copy the whole line from a shell profile or a .env file.
	key := strings.TrimSpace(strings.TrimPrefix(pasted, "\ufeff"))
	if _, value, assigned := strings.Cut(key, s.KeyVariable+"="); assigned && !strings.Contains(key, "\n") {
		key = value
	}
	key = strings.Trim(key, "\"'`")
	wire.Secret(key)
	stored, err := s.env.StoreKey(ctx, s.Name, key)
	switch {
	case err != nil:
		return "", err
	case stored.In == settings.InFile:
		return fmt.Sprintf("Stored the %s key in %s, which only you can read, because %v.", s.Name,
			s.env.ShortPath(s.env.ConfigPath()), stored.KeyringError), nil
	}
	return fmt.Sprintf("Stored the %s key in the keyring.", s.Name), nil
}

// ClearKey forgets a stored key, and says what is used from now on.
func (s Service) ClearKey(ctx context.Context) (message string, err error) {
	cleared, err := s.env.ClearKey(ctx, s.Name)
	if err != nil {
		return "", err
	}
	message = fmt.Sprintf("No %s key was stored.", s.Name)
	if cleared {
		message = fmt.Sprintf("Cleared the stored %s key.", s.Name)
	}
	switch config, _ := s.env.Load(); config.KeySource(s.Name, s.KeyVariable) {
	case settings.InCommand:
		message += " The one from its command is used."
	case settings.InEnvironment:
		message += fmt.Sprintf(" The one in %s is used.", s.KeyVariable)
	}
	return message, nil
}

// MoveKeys takes keys out of the settings file and into the keyring, stopping at the first that fails.
func MoveKeys(ctx context.Context, services []Service) (message string, err error) {
	if len(services) == 0 {
		return "The settings file holds no key to move.", nil
	}
	for _, service := range services {
		if err := service.env.MoveKeyToKeyring(ctx, service.Name); err != nil {
			return "", err
		}
	}
	return "Moved to the keyring: " + strings.Join(Names(services), ", ") + ".", nil
}

// SetBaseURL checks and saves the provider's base URL; empty removes it.
func (s Service) SetBaseURL(typed string) (err error) {
	if typed != "" {
		typed, err = wire.ServiceURL(typed)
		if err != nil {
			return err
		}
	}
	return s.env.SetBaseURL(s.Name, typed)
}

// Check tries each provider's key, a few at a time. It reports every result, with the remaining quota
// as its value, from the goroutine that got it.
func (s Setup) Check(ctx context.Context, services []Service, report func(Outcome[string])) {
	var group errgroup.Group
	group.SetLimit(maxConcurrentProviders)
	for _, service := range services {
		group.Go(func() error {
			if outcome := s.check(ctx, service); ctx.Err() == nil {
				report(outcome)
			}
			return nil
		})
	}
	_ = group.Wait()
}

func (s Setup) check(ctx context.Context, service Service) Outcome[string] {
	outcome := Outcome[string]{Status: Status{Provider: service.Name, Done: true, Err: service.Problem()}}
	if outcome.Err != nil {
		return outcome
	}
	access, notes, err := s.access(ctx, service)
	outcome.Notes = notes
	if err == nil {
		started := time.Now()
		outcome.Value, err = service.Check(ctx, access)
		outcome.Took = time.Since(started)
	}
	outcome.Err = wire.AsError(err)
	return outcome
}
