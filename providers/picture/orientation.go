package picture

import (
	"bytes"
	"encoding/binary"
	"image"
)

// orientation is EXIF's number, 1 to 8, for how a camera was held. Any other is upright.
type orientation uint16

// orientationOf looks through a JPEG's segments for its EXIF data.
func orientationOf(file []byte) orientation {
	const app1, startOfScan = 0xe1, 0xda
	for rest := file[2:]; len(rest) >= 4 && rest[0] == 0xff && rest[1] != startOfScan; {
		end := 2 + int(binary.BigEndian.Uint16(rest[2:]))
		if end < 4 || end > len(rest) {
			break
		}
		if tiff, isEXIF := bytes.CutPrefix(rest[4:end], []byte("Exif\x00\x00")); isEXIF && rest[1] == app1 {
			return orientationTag(tiff)
		}
		rest = rest[end:]
	}
	return 0
}

func orientationTag(tiff []byte) orientation {
	const headerSize, entrySize, tag = 8, 12, 0x0112
	if len(tiff) < headerSize {
		return 0
	}
	var order binary.ByteOrder = binary.BigEndian
	if tiff[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := tiff[min(order.Uint32(tiff[4:]), uint32(len(tiff)-2)):]
	entries := directory[2:]
	for range min(int(order.Uint16(directory)), len(entries)/entrySize) {
		if order.Uint16(entries) == tag {
			return orientation(order.Uint16(entries[8:]))
		}
		entries = entries[entrySize:]
	}
	return 0
}

// turn swaps the coordinates if the picture lies on its side.
func (o orientation) turn(p image.Point) image.Point {
	if o >= 5 && o <= 8 {
		return image.Pt(p.Y, p.X)
	}
	return p
}

func (o orientation) apply(stored image.Image) image.Image {
	if o < 2 || o > 8 {
		return stored
	}
	size := stored.Bounds().Size()
	upright := image.NewRGBA(image.Rectangle{Max: o.turn(size)})
	for y := range size.Y {
		for x := range size.X {
			to := image.Pt(x, y)
			if o == 2 || o == 3 || o == 7 || o == 8 {
				to.X = size.X - 1 - x
			}
			if o == 3 || o == 4 || o == 6 || o == 7 {
				to.Y = size.Y - 1 - y
			}
			to = o.turn(to)
			upright.Set(to.X, to.Y, stored.At(x, y))
		}
	}
	return upright
}
