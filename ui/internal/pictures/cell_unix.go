//go:build unix

package pictures

import (
	"image"

	"golang.org/x/sys/unix"
)

// cellSize is in pixels, or zero if the terminal does not say.
func cellSize() image.Point {
	size, err := unix.IoctlGetWinsize(unix.Stdout, unix.TIOCGWINSZ)
	if err != nil || size.Col == 0 || size.Row == 0 {
		return image.Point{}
	}
	return image.Pt(int(size.Xpixel/size.Col), int(size.Ypixel/size.Row))
}
