package picture

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// marked is white, with a black top left quarter.
func marked(width, height int) *image.RGBA {
	m := OnWhite(image.NewRGBA(image.Rect(0, 0, width, height)))
	draw.Draw(m, image.Rect(0, 0, width/2, height/2), image.Black, image.Point{}, draw.Src)
	return m
}

// darkCorners names those of top left (0), top right, bottom left and bottom right (3) that are dark.
func darkCorners(m image.Image) (corners []int) {
	size := m.Bounds().Size()
	for corner := range 4 {
		if red, _, _, _ := m.At(size.X*(1+corner%2*2)/4, size.Y*(1+corner/2*2)/4).RGBA(); red < 0x8000 {
			corners = append(corners, corner)
		}
	}
	return corners
}

func samples() map[string][]byte {
	var asPNG, asJPEG, asGIF bytes.Buffer
	_, _, _ = png.Encode(&asPNG, marked(64, 32)), jpeg.Encode(&asJPEG, marked(64, 32), nil),
		gif.Encode(&asGIF, marked(64, 32), nil)
	webp, _ := base64.StdEncoding.DecodeString("UklGRioAAABXRUJQVlA4TB0AAAAvP8AHAA8w//M///MfeBALJvOXjqA/ov8TAFVf/wA=")
	return map[string][]byte{"PNG": asPNG.Bytes(), "JPEG": asJPEG.Bytes(), "GIF": asGIF.Bytes(), "WebP": webp}
}

func TestEachFormatIsDecodedAndOnlyShrunk(t *testing.T) {
	for format, file := range samples() {
		for box, want := range map[image.Point]image.Point{
			{}: {64, 32}, {500, 500}: {64, 32}, {16, 16}: {16, 8}, {0, 4}: {8, 4}, {40, 0}: {40, 20},
		} {
			m, header, err := Decode(file, box)
			if err != nil || header.Format != format || m.Bounds().Size() != want || !slices.Equal(darkCorners(m), []int{0}) {
				t.Fatalf("%s in %v: %+v, %v", format, box, header, err)
			}
		}
	}
}

func withOrientation(file []byte, order binary.AppendByteOrder, o uint16) []byte {
	tiff := order.AppendUint32(order.AppendUint16([]byte("MM"), 42), 8)
	if order == binary.LittleEndian {
		copy(tiff, "II")
	}
	for _, field := range []uint16{2, 0x0100, 3, 0, 0, 64, 0, 0x0112, 3, 0, 0, o, 0} {
		tiff = order.AppendUint16(tiff, field)
	}
	return slices.Concat(file[:2], []byte{0xff, 0xe1, 0, byte(8 + len(tiff))}, []byte("Exif\x00\x00"), tiff, file[2:])
}

func TestAPhotoIsTurnedUpright(t *testing.T) {
	for o, corner := range []int{0, 0, 1, 3, 2, 0, 1, 3, 2, 0} {
		want := image.Pt(16, 8)
		if o >= 5 && o <= 8 {
			want = image.Pt(16, 32)
		}
		for _, order := range []binary.AppendByteOrder{binary.BigEndian, binary.LittleEndian} {
			m, _, err := Decode(withOrientation(samples()["JPEG"], order, uint16(o)), image.Pt(16, 0))
			if err != nil || m.Bounds().Size() != want || !slices.Equal(darkCorners(m), []int{corner}) {
				t.Fatalf("orientation %d, %v: %v, dark at %v, %v", o, order, m.Bounds(), darkCorners(m), err)
			}
		}
	}
}

func TestTooManyPixelsAreRefusedFromTheHeader(t *testing.T) {
	_, _, err := Decode([]byte("GIF89a\xff\xff\xff\xff\x00\x00\x00"), image.Point{})
	if err == nil || !strings.Contains(err.Error(), "65535 × 65535 pixels, over the limit of 50 million") {
		t.Fatal(err)
	}
}

func TestADamagedFileFailsOrFits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, format := range []string{"PNG", "JPEG", "GIF", "WebP"} {
		whole := samples()[format]
		if format == "JPEG" {
			whole = withOrientation(whole, binary.BigEndian, 6)
		}
		for range 300 {
			file := bytes.Clone(whole[:len(whole)-random.IntN(2)*random.IntN(len(whole))])
			file[random.IntN(min(len(file), 48))] = byte(random.Uint32())
			if m, _, err := Decode(file, image.Pt(20, 20)); err == nil && max(m.Bounds().Dx(), m.Bounds().Dy()) > 20 {
				t.Fatalf("%s: %v", format, m.Bounds())
			}
		}
	}
}

func TestEncodeIsOnWhiteAndWithinItsLimit(t *testing.T) {
	file, media, _ := Encode(image.NewNRGBA(image.Rect(0, 0, 4, 4)), 1000)
	if m, _, err := Decode(file, image.Point{}); err != nil || media != "image/png" ||
		color.GrayModel.Convert(m.At(1, 1)) != (color.Gray{Y: 0xff}) {
		t.Errorf("transparent: %s, %v", media, err)
	}
	noise := image.NewGray(image.Rect(0, 0, 300, 300))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	if file, media, _ = Encode(noise, 40_000); len(file) > 40_000 || media != "image/jpeg" || TypeOf(file) != media {
		t.Errorf("noise: %s of %d bytes", media, len(file))
	}
}
