package settingspane

import (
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
		}
		rows = append(rows, r)
	}
	return rows
}
