package editor

import (
	"slices"
	"testing"
)

func TestAWindowsEditorMayBeAQuotedPath(t *testing.T) {
	for line, want := range map[string][]string{
		`code  --wait`:                               {"code", "--wait"},
		`"C:\Program Files (x86)\Ed\ed.exe" -w`:      {`C:\Program Files (x86)\Ed\ed.exe`, "-w"},
		`'C:/Program Files/Ed/ed.exe' -n`:            {"C:/Program Files/Ed/ed.exe", "-n"},
		`\\server\tools\ed.exe --dir="C:\My notes\"`: {`\\server\tools\ed.exe`, `--dir=C:\My notes\`},
		`C:\Users\O'Neil\ed.exe -u C:\Users\O'Neil`:  {`C:\Users\O'Neil\ed.exe`, "-u", `C:\Users\O'Neil`},
		`"C:\never closed\ed.exe`:                    {`C:\never closed\ed.exe`},
		`"`:                                          {""},
	} {
		if got := windowsWords(line); !slices.Equal(got, want) {
			t.Errorf("%s became %q", line, got)
		}
	}
}
