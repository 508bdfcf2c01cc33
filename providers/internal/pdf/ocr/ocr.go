// Package ocr has tesseract find the words in a picture of a page, and places them as a PDF's own are.
package ocr

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/language"

	"forage/providers/programs"
	"forage/providers/wire"
	"forage/settings"
)

const (
	// pageTimeout bounds one run of tesseract.
	pageTimeout = 90 * time.Second
	maxOutput   = 16 << 20
	// maxLanguages bounds the time: each makes a doubtful word slower to read.
	maxLanguages = 3
	// Below this confidence, of 100, a page may be upside down.
	doubtful = 60
)

// Reader is tesseract, with the languages that it is to expect.
type Reader struct {
	env settings.Env
	// Languages is in tesseract's words, such as "deu+eng".
	Languages string
	// canTurn says that it has the data that tells which way up a page is.
	canTurn bool
}

// New asks tesseract what it has. declared is the document's own language tag, if it has one.
func New(ctx context.Context, env settings.Env, declared string) (Reader, error) {
	list, err := programs.Tesseract.Run(ctx, env,
		programs.Command{Args: []string{"--list-langs"}, Timeout: wire.Deadline / 2, MaxOutput: maxOutput})
	if err != nil {
		return Reader{}, err
	}
	_, names, _ := strings.Cut(string(list), "\n") // after a heading
	installed := strings.Fields(names)
	languages := chooseLanguages(installed, declared+","+env.Languages())
	if len(languages) == 0 {
		return Reader{}, wire.Fail(wire.Unknown, "tesseract has no language data. Install some, such as tesseract-ocr-eng.")
	}
	return Reader{env, strings.Join(languages, "+"), slices.Contains(installed, "osd")}, nil
}

// chooseLanguages takes the wanted ones, an Accept-Language list, and then English.
// Where only a few are installed, the user chose each of them, so all are used.
func chooseLanguages(installed []string, wanted string) (chosen []string) {
	installed = slices.DeleteFunc(slices.Clone(installed), func(name string) bool {
		return name == "osd" || name == "equ" || name == "snum"
	})
	var names []string
	for entry := range strings.SplitSeq(wanted+",en", ",") {
		written, _, _ := strings.Cut(entry, ";")
		if tag, err := language.Parse(strings.TrimSpace(written)); err == nil && tag != language.Und {
			names = append(names, nameOf(tag))
		}
	}
	if len(installed) <= maxLanguages || !slices.Contains(installed, "eng") {
		names = append(names, installed...)
	}
	for _, name := range names {
		if slices.Contains(installed, name) && !slices.Contains(chosen, name) && len(chosen) < maxLanguages {
			chosen = append(chosen, name)
		}
	}
	return chosen
}

func nameOf(tag language.Tag) string {
	base, _ := tag.Base()
	switch script, _ := tag.Script(); {
	case script.String() == "Hans":
		return "chi_sim"
	case script.String() == "Hant":
		return "chi_tra"
	case base.ISO3() == "nob", base.ISO3() == "nno":
		return "nor"
	}
	return base.ISO3()
}

// Read finds the words of a picture, in any format that tesseract reads. scale is the points in a pixel.
func (r Reader) Read(ctx context.Context, picture []byte, scale float32) (Page, error) {
	const asItLies, anyWayUp = "3", "1"
	page, err := r.run(ctx, picture, asItLies)
	// Finding which way is up adds about half to the time, so it is left to the pages that need it.
	if err == nil && r.canTurn && len(page.lines) > 0 && page.confidence() < doubtful {
		turned, err := r.run(ctx, picture, anyWayUp)
		if err == nil && turned.confidence() > page.confidence() {
			page = turned
		}
	}
	if err != nil || ctx.Err() != nil {
		return Page{}, cmp.Or(err, ctx.Err())
	}
	return page.placed(scale), nil
}

func (r Reader) run(ctx context.Context, picture []byte, segmentation string) (hocrPage, error) {
	hocr, err := programs.Tesseract.Run(ctx, r.env, programs.Command{
		Args: []string{
			"stdin", "stdout", "-l", r.Languages, "--dpi", "300", "--psm", segmentation, "-c", "tessedit_create_hocr=1",
		},
		// Pages are read side by side, which its own threads would only slow down.
		Variables: []string{"OMP_THREAD_LIMIT=1"},
		Input:     picture, Timeout: pageTimeout, MaxOutput: maxOutput,
	})
	return parseHOCR(hocr), err
}
