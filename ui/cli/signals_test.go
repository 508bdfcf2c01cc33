package cli

import (
	"io/fs"
	"syscall"
	"testing"
)

func TestEachSystemHasItsOwnErrorsForAClosedPipe(t *testing.T) {
	for _, row := range []struct {
		goos   string
		errno  syscall.Errno
		closed bool
	}{
		{"linux", syscall.EPIPE, true}, {"linux", 109, false},
		{"windows", 109, true}, {"windows", 232, true}, {"windows", 233, true},
		{"windows", 32, false}, // EPIPE's number on Linux, and a sharing violation here
	} {
		err := &fs.PathError{Op: "write", Path: "/dev/stdout", Err: row.errno}
		if isClosedPipe(err, row.goos) != row.closed {
			t.Errorf("on %s, error %d should give %v", row.goos, row.errno, row.closed)
		}
	}
}
