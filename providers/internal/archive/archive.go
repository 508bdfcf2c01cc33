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

const (
	// MaxExpanded bounds the size of all the members together.
	MaxExpanded = 256 << 20
	// MaxMarkup bounds the HTML made of one document, since rendering takes many times its size.
	MaxMarkup = 32 << 20
)

// Errors that are about size, not damage. Each is a clause.
var (
	ErrTooLarge    = fmt.Errorf("it expands past the limit of %d MiB", MaxExpanded>>20)
	ErrTooMuchText = fmt.Errorf("its text is over the limit of %d MiB", MaxMarkup>>20)
)

// Archive is an open zip file.
type Archive struct{ members map[string]*zip.File }

// Open reads the list of members. Their declared sizes can be trusted:
// archive/zip stops at a member that outgrows its own.
func Open(data []byte) (Archive, error) {
	reader, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return Archive{}, errors.New("it is damaged or incomplete")
	}
	a, expanded := Archive{map[string]*zip.File{}}, uint64(0)
	for _, member := range reader.File {
		a.members[strings.ToLower(member.Name)] = member
		expanded += min(member.UncompressedSize64, MaxExpanded+1)
	}
	if expanded > MaxExpanded {
		return a, ErrTooLarge
	}
	return a, nil
}

// Has reports whether there is such a member, in any case.
func (a Archive) Has(name string) bool { return a.members[strings.ToLower(name)] != nil }

// Text reads a member as UTF-8.
func (a Archive) Text(name string) (io.Reader, error) {
	if !a.Has(name) {
		return nil, fmt.Errorf("its part %q is missing", name)
	}
	content, err := a.members[strings.ToLower(name)].Open()
	if err != nil {
		return nil, Damaged(name, err)
	}
	defer content.Close()
	body, err := io.ReadAll(content)
	return bytes.NewReader(decode.Text(body, "")), Damaged(name, err)
}

// XML gives a decoder for a member.
func (a Archive) XML(name string) (*xml.Decoder, error) {
	text, err := a.Text(name)
	decoder := xml.NewDecoder(text)
	decoder.Entity = xml.HTMLEntity
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	return decoder, err
}

// Decode unmarshals a member that is XML.
func (a Archive) Decode(name string, into any) error {
	decoder, err := a.XML(name)
	if err != nil {
		return err
	}
	return Damaged(name, decoder.Decode(into))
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
