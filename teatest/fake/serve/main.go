// Command serve runs forage against the fakes, for work on the screens:
//
//	go run ./teatest/fake/serve -set brave=slow,exa=quota go run .
//
// With no command, it prints the variables to export and runs until interrupted.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"time"

	"forage/teatest/fake"
)

var behaviours = map[string]fake.Behaviour{
	"empty": fake.Empty, "bad-key": fake.BadKey, "quota": fake.OutOfQuota, "rate-limit": fake.RateLimited,
	"outage": fake.Outage,
	"stall":  fake.Stall, "cut": fake.Cut, "drip": fake.Drip, "garble": fake.Garble, "slow": fake.Slow(2 * time.Second),
}

// console stands in for a test. The servers end with the process.
type console struct{}

func (console) Errorf(format string, args ...any) { log.Printf(format, args...) }
func (console) Cleanup(func())                    {}

func main() {
	log.SetFlags(0)
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	set := flag.String("set", "", "PROVIDER=BEHAVIOUR,… of "+strings.Join(slices.Sorted(maps.Keys(behaviours)), ", "))
	keyless := flag.Bool("keyless", false, "set no keys")
	model := flag.String("model", "", "a `folder` with the model's files, for the hub to serve")
	flag.Parse()

	web := fake.Start(console{})
	if *model != "" {
		web.Hub.ServeModel(*model)
	}
	for pair := range strings.FieldsFuncSeq(*set, func(r rune) bool { return r == ',' }) {
		name, behaviour, _ := strings.Cut(pair, "=")
		if behaviours[behaviour] == nil ||
			!slices.ContainsFunc(web.All(), func(s *fake.Service) bool { return s.Name == name }) {
			return fmt.Errorf("%q is not a provider and a behaviour. See -help.", pair)
		}
		web.Service(name).Behave(behaviours[behaviour])
	}
	scratch, err := os.MkdirTemp("", "forage-fakes-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	env := web.Env()
	if *keyless {
		env = web.KeylessEnv()
	}
	codex := fake.NewCodex(console{})
	codex.SignIn(scratch)
	env = append(env, codex.Env()...)
	env = append(env, "FORAGE_ALLOW_HOSTS=127.0.0.1", "FORAGE_KEYRING=off", "FORAGE_DATA_DIR="+scratch,
		"PI_CODING_AGENT_DIR="+scratch, "CODEX_HOME="+scratch)

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if flag.NArg() == 0 {
		fmt.Println("export " + strings.Join(env, "\nexport "))
		<-ctx.Done()
		return nil
	}
	command := exec.Command(flag.Arg(0), flag.Args()[1:]...)
	command.Env = append(os.Environ(), env...)
	command.Stdin = os.Stdin
	command.Stdout = os.Stdout
	command.Stderr = os.Stderr
	return command.Run()
}
