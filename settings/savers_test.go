package settings

import (
	"fmt"
	"os"
	"os/exec"
	"sync"
	"testing"
)

func TestTwentyProcessesSavingKeysLoseNone(t *testing.T) {
	const savers, saves, nameVariable = 20, 3, "FORAGE_TEST_SAVER"
	if name := os.Getenv(nameVariable); name != "" {
		for save := range saves {
			if _, err := (Env{}).StoreKey(t.Context(), fmt.Sprint(name, "-", save), "key-of-"+name); err != nil {
				t.Fatal(err)
			}
		}
		return
	}
	t.Setenv("PI_CODING_AGENT_DIR", t.TempDir())
	t.Setenv("FORAGE_KEYRING", "off")
	var running sync.WaitGroup
	for n := range savers {
		saver := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		saver.Env = append(os.Environ(), fmt.Sprint(nameVariable, "=", n))
		running.Go(func() {
			if out, err := saver.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
	running.Wait()
	config, err := Env{}.Load()
	if err != nil || len(config.apiKeys) != savers*saves || config.apiKeys["19-2"] != "key-of-19" {
		t.Errorf("got %v, %v", config.apiKeys, err)
	}
}
