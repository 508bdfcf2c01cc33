package syntax

import (
	"bytes"
	"maps"
	"slices"
)

// readIndex follows the cross-reference sections from the newest to the oldest.
func (f *File) readIndex() bool {
	last := bytes.LastIndex(f.data, []byte("startxref"))
	if last < 0 {
		return false
	}
	s := Scanner{Data: f.data, Offset: last + len("startxref")}
	seen := map[int]bool{}
	for queue := []int{int(s.Next().Number)}; len(queue) > 0; queue = queue[1:] {
		if seen[queue[0]] {
			continue
		}
		seen[queue[0]] = true
		trailer := f.readSection(queue[0])
		if trailer == nil {
			return false
		}
		for key, value := range trailer {
			if f.trailer[key] == nil {
				f.trailer[key] = value
			}
		}
		for _, key := range []string{"XRefStm", "Prev"} {
			if offset, _ := trailer[key].(float64); offset > 0 {
				queue = append(queue, int(offset))
			}
		}
	}
	return true
}

func (f *File) readSection(offset int) (trailer dict) {
	p := parser{Scanner: Scanner{Data: f.data, Offset: max(offset, 0)}}
	if !p.Next().Is("xref") {
		return f.readIndexStream(f.value(f.parseAt(offset)))
	}
	for first := p.Next(); first.Kind == Number; first = p.Next() {
		for i := range int(p.Next().Number) {
			offset, _, use := p.Next(), p.Next(), p.Next()
			if use.Is("n") {
				f.addOlder(int(first.Number)+i, location{offset: int(offset.Number)})
			} else if !use.Is("f") {
				return nil
			}
		}
	}
	trailer, _ = p.object(p.Next(), 0).(dict)
	return trailer
}

func (f *File) readIndexStream(v Value) (trailer dict) {
	var widths [3]int
	for i := range widths {
		widths[i] = min(max(v.Key("W").Index(i).Int(), 0), 8)
	}
	size := widths[0] + widths[1] + widths[2]
	if size == 0 {
		return nil
	}
	ranges := v.Key("Index")
	if ranges.Len() == 0 {
		ranges = f.value(array{0.0, v.Key("Size").Float()})
	}
	data := v.Data()
	for r := 0; r+1 < ranges.Len(); r += 2 {
		first, count := ranges.Index(r).Int(), ranges.Index(r+1).Int()
		for i := 0; i < count && len(data) >= size; i, data = i+1, data[size:] {
			switch kind, field := BigEndian(data[:widths[0]]), BigEndian(data[widths[0]:][:widths[1]]); {
			case kind == 1 || widths[0] == 0:
				f.addOlder(first+i, location{offset: field})
			case kind == 2:
				f.addOlder(first+i, location{pack: field})
			}
		}
	}
	return v.dict()
}

// BigEndian reads an unsigned number of a few bytes.
func BigEndian(digits []byte) (n int) {
	for _, digit := range digits {
		n = n<<8 | int(digit)
	}
	return n
}

func (f *File) addOlder(number int, at location) {
	if _, newer := f.index[number]; !newer && number > 0 && number <= maxObjects {
		f.index[number] = at
	}
}

// indexIsSound reports whether every offset leads to its object.
func (f *File) indexIsSound() bool {
	for want, at := range f.index {
		if at.offset > 0 {
			if _, number, _, _ := f.header(at.offset); number != want {
				return false
			}
		}
	}
	return true
}

// search finds the objects by their headers. Later ones replace earlier ones.
func (f *File) search() map[int]location {
	found, keywords, streamEnd := map[int]location{}, occurrences(f.data, "obj"), 0
	for i, at := range keywords {
		start := at
		for _, skipped := range []string{" \r\n", "0123456789", " \r\n", "0123456789"} {
			start = len(bytes.TrimRight(f.data[:start], skipped))
		}
		if start == at || at < streamEnd { // a stream may hold another PDF
			continue
		}
		p, number, _, ok := f.header(start)
		if !ok {
			continue
		}
		found[number] = location{offset: start}
		if i+1 < len(keywords) {
			p.Data = f.data[:keywords[i+1]]
		}
		d, _ := p.object(p.Next(), 0).(dict)
		if length, _ := d["Length"].(float64); p.startsStream() && endsAfter(f.data[p.Offset:], int(length)) {
			streamEnd = p.Offset + int(length)
		}
	}
	return found
}

// rebuildIndex does without the cross-references.
func (f *File) rebuildIndex(password string) error {
	f.index = f.search()
	for _, at := range occurrences(f.data, "trailer") {
		p := parser{Scanner: Scanner{Data: f.data[:min(at+4096, len(f.data))], Offset: at + len("trailer")}}
		trailer, _ := p.object(p.Next(), 0).(dict)
		maps.Copy(f.trailer, trailer)
	}
	var packs []int
	byOffset := func(a, b int) int { return f.index[a].offset - f.index[b].offset }
	for _, number := range slices.SortedFunc(maps.Keys(f.index), byOffset) {
		switch v := f.value(reference(number)); v.Key("Type").String() {
		case "XRef":
			maps.Copy(f.trailer, v.dict())
		case "ObjStm":
			packs = append(packs, number)
		}
	}
	if err := f.unlock(password); err != nil {
		return err
	}
	for _, pack := range packs {
		for number := range f.pack(pack).offsets {
			if f.index[number].offset < f.index[pack].offset {
				f.index[number] = location{pack: pack}
			}
		}
	}
	f.objects.Clear()
	for _, number := range slices.Sorted(maps.Keys(f.index)) {
		if f.Trailer().Key("Root").Key("Pages").IsDict() {
			break
		}
		f.trailer["Root"] = reference(number)
	}
	if !f.Trailer().Key("Root").Key("Pages").IsDict() {
		return ErrDamaged
	}
	return nil
}

func occurrences(data []byte, word string) (offsets []int) {
	for at := 0; len(offsets) < maxObjects; at += len(word) {
		next := bytes.Index(data[at:], []byte(word))
		if next < 0 {
			break
		}
		at += next
		offsets = append(offsets, at)
	}
	return offsets
}
