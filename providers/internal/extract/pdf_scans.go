package extract

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"forage/providers/internal/pdf"
	"forage/providers/programs"
	"forage/providers/wire"
	"forage/settings"
)

// maxOCRTime ends well before a call does, so that the pages read by then are not lost.
const maxOCRTime = 10 * time.Minute

// installHint starts the advice for a scan that was not read for want of a program.
const installHint = "To read scans and garbled text by OCR, install "

// OCR lets a PDF's scanned pages be read, if the programs for it are installed.
type OCR struct {
	Env settings.Env
	// Time, if set, is how long new pages are begun.
	Time time.Duration
}

func missingForOCR(env settings.Env) (missing []string) {
	for _, program := range []programs.Program{programs.PDFToPPM, programs.Tesseract} {
		if _, err := program.Find(env); err != nil {
			missing = append(missing, program.Install())
		}
	}
	return missing
}

// CouldReadMore reports the notes of a PDF that lacked programs which are now there.
func CouldReadMore(notes []string, env settings.Env) bool {
	lacked := slices.ContainsFunc(notes, func(note string) bool { return strings.Contains(note, installHint) })
	return lacked && len(missingForOCR(env)) == 0
}

// ocrRequest is nil if scans cannot be read, and then advice says why.
func (s Source) ocrRequest() (request *pdf.OCR, advice string) {
	if s.OCR == nil {
		return nil, ""
	}
	if s.Password != "" {
		return nil, "A PDF that has a password is not read by OCR: " + lockedReason
	}
	if missing := missingForOCR(s.OCR.Env); len(missing) > 0 {
		return nil, installHint + strings.Join(missing, " and ") + "."
	}
	return &pdf.OCR{Env: s.OCR.Env, From: s.FirstPage, Until: time.Now().Add(cmp.Or(s.OCR.Time, maxOCRTime))}, ""
}

// ocrAdvice says why OCR left some pages as they were, or is empty if it read them all.
func ocrAdvice(scans pdf.Scans) string {
	var sentences []string
	if scans.Next > 0 {
		sentences = append(sentences,
			fmt.Sprintf("OCR stopped at its time limit. To read on, fetch the URL again with #page=%d.", scans.Next))
	}
	if scans.Err != nil {
		sentences = append(sentences, "OCR failed: "+wire.AsError(scans.Err).Message)
	}
	return strings.Join(sentences, " ")
}
