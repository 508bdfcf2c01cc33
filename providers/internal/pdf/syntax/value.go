package syntax

import (
	"iter"
	"strings"

	"golang.org/x/text/encoding/unicode"
)

// An object is nil, a bool, a float64, a string, or one of these.
type (
	name      string
	array     []any
	dict      map[string]any
	reference int
	stream    struct {
		dict dict
		// start is where its bytes begin in the file.
		start              int
		number, generation int
	}
)

// Value is an object of a File, with references followed. Asking a value for what it is not, or
// does not have, gives a zero value: so a damaged file reads as one with parts missing.
type Value struct {
	file   *File
	object any
	// ID is the number of the object, or 0 if it was written in place.
	ID int
	// unpacking is set while an object stream is read, which must not depend on another.
	unpacking bool
}

func (v Value) child(object any) Value {
	v.object, v.ID = object, 0
	for range 4 {
		ref, ok := v.object.(reference)
		if !ok {
			break
		}
		v.object, v.ID = v.file.object(int(ref), v.unpacking), int(ref)
	}
	return v
}

func (v Value) dict() dict {
	if s, ok := v.object.(*stream); ok {
		return s.dict
	}
	d, _ := v.object.(dict)
	return d
}

// Exists reports whether the value is anything but null.
func (v Value) Exists() bool { return v.object != nil }

// IsDict reports whether the value is a dictionary or a stream.
func (v Value) IsDict() bool { return v.dict() != nil }

func (v Value) IsNumber() bool { _, ok := v.object.(float64); return ok }

// Key is an entry of a dictionary or a stream.
func (v Value) Key(key string) Value { return v.child(v.dict()[key]) }

// Len is the length of an array.
func (v Value) Len() int { a, _ := v.object.(array); return len(a) }

// Index is an element of an array.
func (v Value) Index(i int) Value {
	if a, _ := v.object.(array); i >= 0 && i < len(a) {
		return v.child(a[i])
	}
	return Value{}
}

// All yields an array's elements. Any other value counts as an array of itself, as it often may.
func (v Value) All() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		a, ok := v.object.(array)
		if !ok && v.Exists() {
			yield(0, v)
		}
		for i := range a {
			if !yield(i, v.child(a[i])) {
				return
			}
		}
	}
}

func (v Value) Float() float64 { f, _ := v.object.(float64); return f }

// Int is a number, rounded toward zero.
func (v Value) Int() int { return int(v.Float()) }

// String is a name, or the bytes of a string.
func (v Value) String() string {
	if n, ok := v.object.(name); ok {
		return string(n)
	}
	s, _ := v.object.(string)
	return s
}

// Text is a string that is meant for people, as UTF-8.
func (v Value) Text() string { return DecodeText(v.String()) }

// PDFDocEncoding is Latin-1, but for these from 0x80 on.
const docEncoding = "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž €"

// DecodeText converts a text string: PDFDocEncoding, or Unicode after a byte order mark.
func DecodeText(s string) string {
	if rest, ok := strings.CutPrefix(s, "\ufeff"); ok {
		return rest
	}
	if strings.HasPrefix(s, "\xfe\xff") || strings.HasPrefix(s, "\xff\xfe") {
		text, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewDecoder().String(s)
		return text
	}
	runes := make([]rune, len(s))
	for i := range runes {
		runes[i] = rune(s[i])
		if s[i] >= 0x80 && s[i] <= 0xa0 {
			runes[i] = []rune(docEncoding)[s[i]-0x80]
		}
	}
	return string(runes)
}

const maxNesting = 64

// parser builds objects from tokens.
type parser struct {
	Scanner
	// decrypt, if set, is applied to strings.
	decrypt func([]byte) []byte
	// size is about the bytes of memory that its objects take.
	size int
}

func (p *parser) object(token Token, depth int) any {
	const costOfObject = 40
	p.size += costOfObject + len(token.Bytes)
	switch {
	case p.size > maxStream:
		p.Offset = len(p.Data)
	case depth > maxNesting:
	case token.Kind == Number:
		after := p.Offset
		if p.Next().Kind == Number && p.Next().Is("R") {
			return reference(token.Number)
		}
		p.Offset = after
		return token.Number
	case token.Kind == Name:
		return name(token.Bytes)
	case token.Kind == String && p.decrypt != nil:
		return string(p.decrypt(token.Bytes))
	case token.Kind == String:
		return string(token.Bytes)
	case token.Kind == ArrayStart:
		a := array{}
		for next := p.nextBefore(ArrayEnd); next.Kind != End; next = p.nextBefore(ArrayEnd) {
			a = append(a, p.object(next, depth+1))
		}
		return a
	case token.Kind == DictStart:
		d := dict{}
		for key := p.nextBefore(DictEnd); key.Kind != End; key = p.nextBefore(DictEnd) {
			if key.Kind != Name {
				continue
			}
			next := p.nextBefore(DictEnd)
			if next.Kind == End {
				break
			}
			d[string(key.Bytes)] = p.object(next, depth+1)
		}
		return d
	case token.Is("true"), token.Is("false"):
		return token.Is("true")
	}
	return nil
}

// nextBefore is Next within an array or a dictionary, and End at its closer. If that is missing, what closes the
// object around it is left to be read again.
func (p *parser) nextBefore(closer Kind) Token {
	before, token := p.Offset, Token{}
	switch next := p.Next(); {
	case next.Kind == closer:
	case next.Kind == DictEnd, next.Is("endobj"), next.Is("stream"):
		p.Offset = before
	default:
		token = next
	}
	return token
}
