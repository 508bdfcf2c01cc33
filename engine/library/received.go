package library

import (
	"cmp"
	"encoding/json"
	"slices"

	"forage/providers/markdown"
)

// Received is the parts of a page's text that an agent was given, in order and apart. It is nil
// where that is not known, and empty for a page that was read but not quoted.
type Received []markdown.Range

// Bytes is the length of the parts together.
func (r Received) Bytes() (total int) {
	for _, part := range r {
		total += part.Len()
	}
	return total
}

// MarshalJSON writes pairs of offsets: [[0,512],[900,1024]].
func (r Received) MarshalJSON() ([]byte, error) {
	pairs := make([][2]int, len(r))
	for i, part := range r {
		pairs[i] = [2]int{part.Start, part.End}
	}
	return json.Marshal(pairs)
}

func (r *Received) Scan(value any) error {
	var pairs [][2]int
	if err := (jsonColumn{&pairs}).Scan(value); err != nil || pairs == nil {
		return err
	}
	*r = make(Received, len(pairs))
	for i, pair := range pairs {
		(*r)[i] = markdown.Range{Start: pair[0], End: pair[1]}
	}
	return nil
}

// union joins the parts that touch or overlap.
func (r Received) union(more Received) Received {
	all := Received{}
	parts := slices.SortedFunc(slices.Values(slices.Concat(r, more)), func(a, b markdown.Range) int {
		return cmp.Compare(a.Start, b.Start)
	})
	for _, part := range parts {
		if last := len(all) - 1; last >= 0 && part.Start <= all[last].End {
			all[last].End = max(all[last].End, part.End)
		} else if part.End > part.Start {
			all = append(all, part)
		}
	}
	return all
}

// AddReceived notes on the receipt's entry that its agent was given these parts of the page. Like Append, it
// returns at once. It does nothing for the person, who can see the whole page.
func (r Receipt) AddReceived(parts []markdown.Range) {
	if r.who.Agent {
		r.store.enqueue(record{
			who: r.who, entry: Entry{Find: r.find, Offset: r.offset, Received: Received{}.union(parts)},
			receipt: r, amends: true,
		})
	}
}

// addReceived keeps what the entry had: an agent that asks again for the same has had both replies.
func (w *txn) addReceived(session int64, entry Entry) {
	const which = ` WHERE item = ? AND session = ? AND find = ? AND position = ?`
	var had Received
	if entry.Received != nil && w.row([]any{&had}, `SELECT received
		FROM entries`+which, entry.Item.ID, session, entry.Find, entry.Offset) {
		text, _ := had.union(entry.Received).MarshalJSON()
		w.exec(`UPDATE entries SET received = ?`+which, string(text), entry.Item.ID, session, entry.Find, entry.Offset)
	}
}
