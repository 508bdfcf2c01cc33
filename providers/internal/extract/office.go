package extract

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"forage/providers/internal/lazy"
	"forage/providers/wire"
)

// officeFormat is a kind of document that has no reader here, and that LibreOffice can convert to one that has.
type officeFormat struct {
	name string
	// media starts its media types, and endings are those of its file names, the usual one first.
	media, endings string
	// member tells it from other zip files, or stream from other compound files.
	member, stream string
	convertTo      string
}

const (
	openXML      = "application/vnd.openxmlformats-officedocument."
	openDocument = "application/vnd.oasis.opendocument."
	rtfType      = "application/rtf"
	// compoundFileSignature starts an old Office file, and a new one that has a password.
	compoundFileSignature = "\xd0\xcf\x11\xe0"
)

var officeFormats = []officeFormat{
	{"a PowerPoint presentation", openXML + "presentationml", "pptx pptm ppsx potx", "ppt/presentation.xml", "", "pdf"},
	{"an Excel spreadsheet", openXML + "spreadsheetml", "xlsx xlsm xlsb xltx", "xl/workbook.xml", "", "html"},
	{"an OpenDocument text", openDocument + "text", "odt ott", "", "", "docx"},
	{"an OpenDocument presentation", openDocument + "presentation", "odp otp", "", "", "pdf"},
	{"an OpenDocument spreadsheet", openDocument + "spreadsheet", "ods ots", "", "", "html"},
	{"an OpenDocument drawing", openDocument + "graphics", "odg otg", "", "", "pdf"},
	{"an RTF document", rtfType, "rtf", "", "", "docx"},
	{"an old Word document", "application/msword", "doc", "", "WordDocument", "docx"},
	{"an old PowerPoint presentation", "application/vnd.ms-powerpoint", "ppt pps", "", "PowerPoint Document", "pdf"},
	{"an old Excel spreadsheet", "application/vnd.ms-excel", "xls xlt", "", "Workbook", "html"},
}

func findOffice(matches func(officeFormat) bool) *officeFormat {
	if at := slices.IndexFunc(officeFormats, matches); at >= 0 {
		return &officeFormats[at]
	}
	return nil
}

func officeOfType(media string) *officeFormat {
	media = strings.NewReplacer("text/rtf", rtfType, "application/x-rtf", rtfType).Replace(media)
	return findOffice(func(f officeFormat) bool { return strings.HasPrefix(media, f.media) })
}

func officeOfName(name string) *officeFormat {
	ending := strings.ToLower(strings.TrimPrefix(path.Ext(name), "."))
	return findOffice(func(f officeFormat) bool { return slices.Contains(strings.Fields(f.endings), ending) })
}

var flatOpenDocument = lazy.Regexp(`^<\?xml[^>]*>\s*<office:document\s[^>]*office:mimetype="([^"]*)"`)

func officeOfBytes(body []byte) *officeFormat {
	switch {
	case bytes.HasPrefix(body, []byte(`{\rtf`)):
		return officeOfType(rtfType)
	case bytes.HasPrefix(body, []byte(compoundFileSignature)):
		return officeOfStreams(body)
	}
	if match := flatOpenDocument().FindSubmatch(body[:min(len(body), 8<<10)]); match != nil {
		return officeOfType(string(match[1]))
	}
	opened := zipIn(body)
	if media, err := opened.Bytes("mimetype"); err == nil {
		return officeOfType(string(media[:min(len(media), 100)]))
	}
	return findOffice(func(f officeFormat) bool { return f.member != "" && opened.Has(f.member) })
}

// officeOfStreams looks for a name at the start of an entry of the directory, wherever in the file that is.
func officeOfStreams(body []byte) *officeFormat {
	const entrySize, nameSize = 128, 64
	for entry := range slices.Chunk(body, entrySize) {
		name, _, _ := bytes.Cut(entry[:min(len(entry), nameSize)], []byte{0, 0, 0})
		stream := string(bytes.ReplaceAll(name, []byte{0}, nil)) // it is UTF-16
		if f := findOffice(func(f officeFormat) bool { return f.stream != "" && f.stream == stream }); f != nil {
			return f
		}
	}
	return nil
}

// refusal gives a command with a placeholder, since a name from the web is not to be pasted into a shell.
func (f *officeFormat) refusal() error {
	ending, _, _ := strings.Cut(f.endings, " ")
	fetch := "forage fetch -"
	if f.convertTo == "html" {
		fetch += " --full" // no sheet is to be taken for a page's furniture
	}
	return wire.Fail(wire.Refused, "This is %s (.%s), which forage does not read. Convert a local copy with LibreOffice: "+
		"`soffice --convert-to %s --outdir converted FILE.%[2]s && %[4]s < converted/FILE.%[3]s`",
		f.name, ending, f.convertTo, fetch)
}
