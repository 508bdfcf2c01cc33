package passages

import (
	"fmt"
	"testing"

	"forage/providers/markdown"
)

const pumpManual = "# Pump\n\n**`pump.start_motor(dry_run=False)`**\n\nStarts the motor in a full tank.\n\n" +
	"Pass `--max-depth=3` or `-v`. A blocked pipe gives error 40P01, and a dry one `EDRY`. It needs no force.\n\n" +
	"A `ValveGroup` opens together. Batteries last a day.\n\n" +
	"ERR_PIPE_BLOCKED in req_9f8e goes to a web socket, with a `timeout`. See [the maker](https://example.org/).\n\n" +
	"Node.js logs 16 GB of UTF-8 for $1,000, with `--[no-]color` or `tar -xzf`. Call Flush or the drain method."

func TestALackedNameGetsItsNearestAndNoGuesses(t *testing.T) {
	for query, want := range map[string]string{
		"pump.stop_motor":                   "[pump.stop_motor] [pump.start_motor]",
		"`stop_motor()`":                    "[stop_motor] [pump.start_motor]",
		"--min-depth=2":                     "[--min-depth] [--max-depth]",
		"the --force flag":                  "[--force] []",
		"What does error code 40P02 mean?":  "[40P02] [40P01]",
		"ValveSet":                          "[ValveSet] [ValveGroup]",
		"pump.tank":                         "[pump.tank] []",
		"--max-motor":                       "[--max-motor] [pump.start_motor]",
		"-m":                                "[-m] []",
		"-V":                                "[-V] [-v]",
		"What does E1234 do?":               "[E1234] []",
		"EPIPE":                             "[EPIPE] []",
		"full_tank_alarm or TankAlarmError": "[full_tank_alarm TankAlarmError] []",
	} {
		r := Rank(query, markdown.Parse(pumpManual))
		got := fmt.Sprint(r.Missing, " ", r.Nearest)
		if got != want || !r.LacksName() || !r.Weak || r.Unsure || len(r.Hits) > 0 {
			t.Errorf("%q gave %s, %d hits", query, got, len(r.Hits))
		}
	}
}

func TestANameInAnotherFormIsNotLacked(t *testing.T) {
	for _, query := range []string{
		"start_motor", "startMotor", "boat.pump.start_motor()", "--max-depth", "-v", "max_depth", "40p01",
		"valve_group", "ValveGroups", "zebra", "MOTOR", "Pump::start_motor",
		"PIPE_BLOCKED", "req_9f", "WebSocket", "example.org", "valve.timeout", "batteries for 300 days",
		"UTF8", "16GB", "1000", "NodeJS", "--no-color", "-z", "-v3", "Hose::drain", "hose.Flush",
		"Can I use this on MacBook?",
		"What happens in 2100?", "hose(s)", "how to start...quickly", "WHERE WAS THIS GUIDE WRITTEN",
	} {
		if r := Rank(query, markdown.Parse(pumpManual)); len(r.Lacked) > 0 {
			t.Errorf("%q lacks %v", query, r.Missing)
		}
	}
}

func TestALackedNameAmongOtherWordsIsNamedAndTheRestIsFound(t *testing.T) {
	for _, query := range []string{"do dry_runs_only starts need a full tank", "start_motor dry_runs_only"} {
		r := Rank(query, markdown.Parse(pumpManual))
		if got := fmt.Sprint(r.Lacked, r.Nearest); got != "[dry_runs_only] [dry_run]" || len(r.Hits) == 0 {
			t.Errorf("%q gave %s, %d hits", query, got, len(r.Hits))
		}
	}
}

func TestAQualifiedNameThatIsThereOnlyInPartIsPointedOut(t *testing.T) {
	for query, want := range map[string]string{"valve.timeout": "[valve.timeout]", "pump.start_motor": "[]"} {
		if got := fmt.Sprint(Rank(query, markdown.Parse(pumpManual)).Unwritten); got != want {
			t.Errorf("%q gave %s", query, got)
		}
	}
}
