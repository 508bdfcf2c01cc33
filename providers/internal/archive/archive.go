// Package archive opens the zip files that documents come in, within limits.
package archive

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"strings"

	"forage/providers/internal/decode"
)

// MaxExpanded bounds the size of all the members together, with those of the archives among them.
const MaxExpanded = 256 << 20

// LimitError is a failure that is about size, not damage. It is a clause.
type LimitError string

func (e LimitError) Error() string { return string(e) }

// Archive is an open zip file.
type Archive struct {
	members map[string]*zip.File
	// expanded is shared with the archives inside this one.
	expanded *uint64
}

// Open reads the list of members. Their declared sizes can be trusted:
// archive/zip stops at a member that outgrows its own.
func Open(data []byte) (Archive, error) { return Archive{expanded: new(uint64)}.OpenInner(data) }

// OpenInner is Open for the bytes of a member.
func (a Archive) OpenInner(data []byte) (Archive, error) {
	reader, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return Archive{}, errors.New("it is damaged or incomplete")
	}
	inner := Archive{map[string]*zip.File{}, a.expanded}
	for _, member := range reader.File {
		inner.members[strings.ToLower(member.Name)] = member
		*a.expanded += min(member.UncompressedSize64, MaxExpanded+1)
	}
	return inner, a.overLimit()
}

func (a Archive) overLimit() error {
	if *a.expanded > MaxExpanded {
		return LimitError(fmt.Sprintf("it expands past the limit of %d MiB", MaxExpanded>>20))
	}
	return nil
}

// Has reports whether there is such a member, in any case.
func (a Archive) Has(name string) bool { return a.members[strings.ToLower(name)] != nil }

// Bytes reads a member.
func (a Archive) Bytes(name string) ([]byte, error) {
	member := a.members[strings.ToLower(name)]
	if member == nil {
		return nil, fmt.Errorf("its part %q is missing", name)
	}
	if err := a.overLimit(); err != nil {
		return nil, err
	}
	content, err := member.Open()
	if err != nil {
		return nil, Damaged(name, err)
	}
	defer content.Close()
	body := bytes.NewBuffer(make([]byte, 0, member.UncompressedSize64+bytes.MinRead))
	_, err = body.ReadFrom(content)
	return body.Bytes(), Damaged(name, err)
}

// Text reads a member as UTF-8.
func (a Archive) Text(name string) ([]byte, error) {
	body, err := a.Bytes(name)
	return decode.Text(body, ""), err
}

// XML gives a decoder for the Text of a member.
func XML(text []byte) *xml.Decoder {
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.Entity = xml.HTMLEntity
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	return decoder
}

// Decode unmarshals a member that is XML.
func (a Archive) Decode(name string, into any) error {
	text, err := a.Text(name)
	if err != nil {
		return err
	}
	if len(text) > MaxMarkup {
		return ErrTooMuchText
	}
	return Damaged(name, XML(text).Decode(into))
}

// Damaged describes a failure to read a member; nil stays nil.
func Damaged(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("its part %q is damaged (%w)", name, err)
}

// Resolve gives the member that a reference in another member names, and its fragment.
// For a reference that leads out of the archive, member is empty.
func Resolve(from, reference string) (member, fragment string) {
	u, err := url.Parse(strings.TrimSpace(reference))
	switch {
	case err != nil || u.Scheme != "" || u.Host != "":
		return "", ""
	case u.Path == "":
		return from, u.Fragment
	case path.IsAbs(u.Path):
		return path.Clean(u.Path)[1:], u.Fragment
	}
	return path.Join(path.Dir(from), u.Path), u.Fragment
}
