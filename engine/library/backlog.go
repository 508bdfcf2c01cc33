package library

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// batchDelay is how long records wait to share a transaction.
	batchDelay = 50 * time.Millisecond
	// briefWait is the longest that a call waits for records to be written.
	briefWait = 500 * time.Millisecond
	// A backlog past maxBacklog slows its callers. At twice that, it takes no more while writes are failing.
	maxBacklog = 8 << 20
	maxBatch   = 1 << 20
)

// backlog holds records on their way to the file, so that replies do not wait for indexing.
// They wait briefly only for a process's first write, after a failure, or when the backlog is full.
type backlog struct {
	sync.Mutex
	records []record
	bytes   int
	// drained is closed when the writer has emptied records or given up; nil while there is no writer.
	drained chan struct{}
	hurry   chan struct{}
	// failure is why the last write failed. unreported is a failed read, or a record that was lost,
	// since the last Warning.
	failure, unreported error
	// tried says that a write has been attempted, and warned that the last Warning was not empty.
	tried, warned bool
}

type record struct {
	who     Who
	entry   Entry
	bytes   int
	urlKey  string
	receipt Receipt
	// amends says that the record only adds Received to the entry of an earlier one, whose receipt it has.
	amends bool
}

// A Receipt gives the id of what Append stores. The zero Receipt stands for nothing stored.
type Receipt struct {
	store *Store
	item  *atomic.Int64
	copy  *Item
	// These and the item single out the entry.
	who    Who
	find   string
	offset int
}

// ReceiptOf stands for an item that is stored already.
func (s History) ReceiptOf(id int64) Receipt {
	receipt := Receipt{store: s.store, item: new(atomic.Int64)}
	receipt.item.Store(id)
	return receipt
}

// Copy is the item as it was given to Append, even if it could not be written or has been trimmed since. It may be nil.
func (r Receipt) Copy() *Item { return r.copy }

// ItemID waits for the write. It is zero if the item is not in the file by the time that fails or ctx ends.
func (r Receipt) ItemID(ctx context.Context) int64 {
	if r.store == nil {
		return 0
	}
	r.store.awaitBacklog(ctx)
	return r.item.Load()
}

// Append adds an entry to who's timeline, and keeps its item. It returns at once: Copies sees
// the item straight away, and other processes within moments. A failure shows in Warning.
func (s *Store) Append(who Who, entry Entry) Receipt {
	entry.At = time.Now()
	if entry.Item.StoredAt.IsZero() {
		entry.Item.StoredAt = entry.At
	}
	receipt := Receipt{s, new(atomic.Int64), &entry.Item, who, entry.Find, entry.Offset}
	if !s.enqueue(record{who: who, entry: entry, receipt: receipt}) {
		return Receipt{copy: &entry.Item}
	}
	return receipt
}

// enqueue reports whether the backlog had room for the record.
func (s *Store) enqueue(r record) bool {
	b := &s.backlog
	b.Lock()
	crowded := b.bytes > maxBacklog
	b.Unlock()
	if crowded {
		s.flushBriefly()
	}
	b.Lock()
	defer b.Unlock()
	if b.bytes > 2*maxBacklog && b.failure != nil {
		return false
	}
	r.bytes, r.urlKey = r.entry.Item.size(), r.entry.Item.urlKey()
	b.records, b.bytes = append(b.records, r), b.bytes+r.bytes
	s.startWriter()
	return true
}

// startWriter needs the backlog locked.
func (s *Store) startWriter() {
	if b := &s.backlog; b.drained == nil && len(b.records) > 0 {
		b.drained, b.hurry = make(chan struct{}), make(chan struct{}, 1)
		go s.drain(b.hurry)
	}
}

func (i Item) size() int {
	size := 512 + len(i.Title) + len(i.URL) + len(i.Text) + len(i.Payload) + 32*len(i.Anchors)
	if i.About != nil {
		size += len(i.About.Text)
	}
	for _, result := range i.Results {
		size += len(result.Title) + len(result.URL) + len(result.Snippet)
	}
	return size
}

func (s *Store) drain(hurry <-chan struct{}) {
	b := &s.backlog
	// suspects counts the records at the front that failed together, and so are each tried alone.
	suspects, hurried := 0, false
	for {
		b.Lock()
		if !hurried && suspects == 0 && b.bytes < maxBatch {
			b.Unlock()
			select {
			case <-hurry:
				hurried = true
			case <-time.After(batchDelay):
			}
			b.Lock()
		}
		batch := b.nextBatch()
		if suspects > 0 {
			batch = batch[:1]
		}
		b.Unlock()

		err := s.writeBatch(batch)

		b.Lock()
		b.failure, b.tried = err, true
		switch {
		case locked(err):
			time.AfterFunc(batchDelay, func() { _, _ = s.expedite() }) // callers stop waiting, but the records are tried again
		case err != nil && len(batch) > 1:
			suspects = len(batch)
		default:
			b.remove(len(batch))
			suspects = max(suspects-1, 0)
			if err != nil && len(b.records) > 0 {
				b.unreported = err // the next write may succeed
			}
		}
		if len(b.records) == 0 || locked(err) {
			close(b.drained)
			b.drained = nil
			b.Unlock()
			return
		}
		b.Unlock()
	}
}

// nextBatch is the records that go in one transaction.
func (b *backlog) nextBatch() []record {
	count, bytes := 0, 0
	for ; count < len(b.records) && bytes < maxBatch; count++ {
		bytes += b.records[count].bytes
	}
	return b.records[:count]
}

func (b *backlog) remove(count int) {
	for _, r := range b.records[:count] {
		b.bytes -= r.bytes
	}
	b.records = slices.Delete(b.records, 0, count)
}

func (s *Store) writeBatch(batch []record) error {
	ctx, ids := context.Background(), make([]int64, len(batch))
	var oversize, leftOver bool
	revision, _ := s.revision(ctx)
	err := s.retryWhileLocked(ctx, func() error {
		err := s.transact(ctx, func(w *txn) {
			sessions, stored := map[Who]int64{}, map[Receipt]int64{}
			for i, r := range batch {
				if sessions[r.who] == 0 {
					sessions[r.who] = w.sessionOf(r.who)
				}
				if r.amends {
					r.entry.Item.ID = cmp.Or(stored[r.receipt], r.receipt.item.Load())
					ids[i] = r.entry.Item.ID
					w.addReceived(sessions[r.who], r.entry)
					continue
				}
				r.entry.Item.ID = w.insertItem(r.entry.Item, r.entry.At)
				ids[i], stored[r.receipt] = r.entry.Item.ID, r.entry.Item.ID
				w.insertEntry(sessions[r.who], r.entry)
				if r.entry.Extends {
					w.removeShorter(r.entry.Item, sessions[r.who])
				}
			}
			oversize, leftOver = w.excess(s.maxBytes.Load()) > 0, w.needsUpkeep()
		})
		// Waiting behind other writers is no cause for a warning, but waiting while nobody writes is.
		if locked(err) {
			if now, _ := s.revision(ctx); now == revision {
				s.backlog.Lock()
				s.backlog.failure, s.backlog.tried = err, true
				s.backlog.Unlock()
			}
		}
		return err
	})
	if err != nil {
		return err
	}
	for i, r := range batch {
		r.receipt.item.Store(ids[i])
	}
	s.keepReserve()
	if oversize || leftOver {
		s.startUpkeep(oversize)
	}
	return nil
}

// expedite tells the writer to skip the batch delay. It gives nil if there is nothing to wait for.
func (s *Store) expedite() (drained <-chan struct{}, failure error) {
	b := &s.backlog
	b.Lock()
	defer b.Unlock()
	s.startWriter()
	select {
	case b.hurry <- struct{}{}:
	default:
	}
	return b.drained, b.failure
}

// flushBriefly waits briefly for the backlog. After a failure it waits only long enough to see a recovery.
func (s *Store) flushBriefly() {
	drained, failure := s.expedite()
	if drained == nil {
		return
	}
	wait := briefWait
	if failure != nil {
		wait = batchDelay
	}
	select {
	case <-drained:
	case <-time.After(wait):
	}
}

// awaitBacklog waits for what has been recorded so far, but not for later records, nor once a write has failed.
func (s *Store) awaitBacklog(ctx context.Context) {
	b := &s.backlog
	b.Lock()
	if len(b.records) == 0 {
		b.Unlock()
		return
	}
	last := b.records[len(b.records)-1].receipt
	b.Unlock()
	for {
		drained, failure := s.expedite()
		if drained == nil || last.item.Load() != 0 {
			return
		}
		select {
		case <-drained:
			return
		case <-ctx.Done():
			return
		case <-time.After(batchDelay):
			if failure != nil {
				return
			}
		}
	}
}

// Flush returns once all that was recorded is in the file, or cannot be.
func (s *Store) Flush() error {
	drained, _ := s.expedite()
	if drained == nil {
		return nil
	}
	<-drained
	s.backlog.Lock()
	defer s.backlog.Unlock()
	return s.explain(s.backlog.failure)
}

// Warning says why the library is not working, or is empty. It gives a process's first write,
// if small, a moment to finish, so that a process which makes only one call still reports a failure.
func (s *Store) Warning() string {
	b := &s.backlog
	b.Lock()
	if !b.tried && b.bytes < maxBatch/4 || b.failure != nil {
		b.Unlock()
		s.flushBriefly()
		b.Lock()
	}
	defer b.Unlock()
	err := cmp.Or(b.unreported, b.failure)
	b.unreported, b.warned = nil, err != nil
	if err == nil {
		return ""
	}
	return s.explain(err).Error()
}

// readBestEffort is a read that a call can do without: its failure becomes a Warning.
func (s *Store) readBestEffort(ctx context.Context, do func(*txn)) {
	if err := s.readNow(ctx, do); err != nil && ctx.Err() == nil {
		s.backlog.Lock()
		s.backlog.unreported = err
		s.backlog.Unlock()
	}
}
