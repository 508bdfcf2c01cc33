// Package syntax reads the objects of a PDF file (ISO 32000, clause 7): its cross-references,
// filters and encryption. Objects are parsed when first asked for, from any goroutine.
package syntax

import (
	"bytes"
	"errors"
	"sync"
	"sync/atomic"
)

// The ways in which a file cannot be opened.
var (
	ErrDamaged   = errors.New("the file is damaged")
	ErrEncrypted = errors.New("the file needs a password")
	ErrProtected = errors.New("the file needs a certificate or a vendor's licence")
)

// maxObjects is the format's own limit.
const maxObjects = 1<<23 - 1

// maxHeld bounds the memory of a file's objects. Past it, more of them read as missing.
const maxHeld = 384 << 20

// File is an open PDF.
type File struct {
	data  []byte
	index map[int]location
	// unlisted, if set, finds the objects that a sound index leaves out.
	unlisted func() map[int]location
	trailer  dict
	cipher   *decrypter
	// objects holds parsed objects, and packs the *pack of each object stream, by number.
	objects, packs sync.Map
	// held is about how many bytes those take.
	held atomic.Int64
}

// location is an offset in the file, or else the number of an object stream.
type location struct{ offset, pack int }

// Open reads a file's index, or rebuilds it if it is wrong. The password is the user's or the owner's, or empty.
func Open(data []byte, password string) (*File, error) {
	// Offsets count from the header, whatever a server or a mailer put before it.
	if start := bytes.Index(data[:min(len(data), 1024)], []byte("%PDF-")); start > 0 {
		data = data[start:]
	}
	f := &File{data: data, index: map[int]location{}, trailer: dict{}}
	if f.readIndex() && f.indexIsSound() {
		f.unlisted = sync.OnceValue(f.search)
		f.objects.Clear() // what was asked for while the index was partial
		if err := f.unlock(password); err != nil {
			return nil, err
		}
		if f.Trailer().Key("Root").Key("Pages").IsDict() {
			return f, nil
		}
	}
	f = &File{data: data, index: map[int]location{}, trailer: dict{}}
	return f, f.rebuildIndex(password)
}

// Trailer is the file's root dictionary.
func (f *File) Trailer() Value { return f.value(f.trailer) }

func (f *File) value(object any) Value { return Value{file: f}.child(object) }

func (f *File) object(number int, unpacking bool) any {
	if object, ok := f.objects.Load(number); ok {
		return object
	}
	at := f.index[number]
	if at == (location{}) && f.unlisted != nil {
		at = f.unlisted()[number]
	}
	var object any
	switch {
	case f.held.Load() > maxHeld:
		return nil
	case at.offset > 0:
		object = f.parseAt(at.offset)
	case at.pack == 0 || unpacking:
		return nil
	default:
		pack := f.pack(at.pack)
		if offset, ok := pack.offsets[number]; ok {
			p := parser{Scanner: Scanner{Data: pack.data, Offset: offset}}
			object = f.parse(&p)
		}
	}
	f.objects.Store(number, object)
	return object
}

func (f *File) parse(p *parser) any {
	object := p.object(p.Next(), 0)
	f.held.Add(int64(p.size))
	return object
}

// header reads the "12 0 obj" at offset, and returns a parser for what follows.
func (f *File) header(offset int) (p parser, number, generation int, ok bool) {
	p.Scanner = Scanner{Data: f.data, Offset: max(offset, 0)}
	first, second, keyword := p.Next(), p.Next(), p.Next()
	if first.Kind != Number || second.Kind != Number || keyword.Kind != Keyword ||
		!bytes.HasPrefix(keyword.Bytes, []byte("obj")) {
		return p, 0, 0, false
	}
	p.Offset -= len(keyword.Bytes) - len("obj")
	return p, int(first.Number), int(second.Number), true
}

func (f *File) parseAt(offset int) any {
	p, number, generation, ok := f.header(offset)
	if !ok {
		return nil
	}
	if f.cipher != nil {
		p.decrypt = func(text []byte) []byte { return f.cipher.decrypt(f.cipher.strings, text, number, generation) }
	}
	object := f.parse(&p)
	if d, ok := object.(dict); ok && p.startsStream() {
		return &stream{dict: d, start: p.Offset, number: number, generation: generation}
	}
	return object
}

// startsStream reads up to a stream's first byte, if one follows.
func (p *parser) startsStream() bool {
	if !p.Next().Is("stream") {
		return false
	}
	for p.skip(' ') {
	}
	p.skip('\r')
	p.skip('\n')
	return true
}

const maxPacked = 1 << 20

// pack is an object stream.
type pack struct {
	once    sync.Once
	data    []byte
	offsets map[int]int
}

func (f *File) pack(number int) *pack {
	stored, _ := f.packs.LoadOrStore(number, new(pack))
	p := stored.(*pack)
	p.once.Do(func() {
		v := Value{file: f, unpacking: true}.child(reference(number))
		p.data, p.offsets = v.Data(), map[int]int{}
		f.held.Add(int64(len(p.data)))
		s, first := Scanner{Data: p.data}, v.Key("First").Int()
		for range min(v.Key("N").Int(), maxPacked) {
			number, offset := s.Next(), s.Next()
			if offset.Kind != Number {
				break
			}
			p.offsets[int(number.Number)] = max(first+int(offset.Number), 0)
		}
	})
	return p
}
