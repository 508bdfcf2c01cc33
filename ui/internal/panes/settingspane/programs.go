package settingspane

import (
	"forage/providers/browser"
	"forage/providers/programs"
	"forage/settings"
	"forage/ui/internal/theme"
)

// programRows says which of the optional programs are installed. It looks at the disk.
func programRows(env settings.Env) (rows []row) {
	for _, program := range programs.All() {
		path, err := program.Find(env)
		r := row{label: string(program), value: env.ShortPath(path), about: program.Purpose()}
		if err != nil {
			r.value, r.style, r.about = "not found", theme.Muted, r.about+" "+err.Error()
		} else if program == programs.Chromium {
			config, _ := env.Load() // its faults are reported above the list
			if browser.Lacks(config) != nil {
				r.value, r.style = "found, but will not run as root", theme.Warn
				r.about = "As root, " + env.ShortPath(path) + " has no sandbox, so pages that need scripts are not read. " +
					"Run forage as another user, or turn on No sandbox below."
			}
		}
		rows = append(rows, r)
	}
	return rows
}
