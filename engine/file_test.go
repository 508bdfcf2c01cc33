package engine

import "testing"

func TestCleaningAPathKeepsItsWindowsVolume(t *testing.T) {
	for _, row := range []struct{ goos, name, want string }{
		{"windows", "//server/share/docs/../a.pdf", "//server/share/a.pdf"},
		{"windows", "//server/share/../../a.pdf", "//server/share/a.pdf"},
		{"windows", "//server/share", "//server/share/"},
		{"windows", "/C:/docs//./a.pdf", "/C:/docs/a.pdf"},
		{"windows", "/C:/../a.pdf", "/C:/a.pdf"},
		{"windows", "/docs/../a.pdf", "/a.pdf"},
		{"linux", "//srv/docs/../a.pdf", "/srv/a.pdf"},
	} {
		if got := cleanFilePath(row.name, row.goos); got != row.want {
			t.Errorf("on %s, %s became %s", row.goos, row.name, got)
		}
	}
}

func TestAShareIsAPathOnlyWithBackslashes(t *testing.T) {
	if !isPath(`\\server\share\docs`) || isPath("//example.org/docs") {
		t.Error("a share and a URL with no scheme were not told apart")
	}
}
