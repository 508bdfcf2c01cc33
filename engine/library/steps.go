package library

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/dustin/go-humanize"

	"forage/providers/wire"
)

// Progress is how far a long job has come. Total is zero if it is not known.
type Progress struct {
	Doing       string
	Done, Total int
}

// String is the job and its count, in words.
func (p Progress) String() string {
	if p.Total > 0 {
		return fmt.Sprintf("%s: %s of %s", p.Doing, humanize.Comma(int64(p.Done)), humanize.Comma(int64(p.Total)))
	}
	return fmt.Sprintf("%s: step %s", p.Doing, humanize.Comma(int64(p.Done)))
}

// tally adds up the steps of a job for progress, which may be nil.
func tally(progress func(Progress), doing string, total int) func(int) {
	done := 0
	return func(n int) {
		done += n
		if progress != nil {
			progress(Progress{doing, min(done, cmp.Or(total, done)), total})
		}
	}
}

// The bytes of items that one step of a long job takes on: as a rule, and on a full disk.
const stepBytes, minStepBytes = 1 << 20, 16 << 10

// writeInSteps repeats step, each time in a short transaction, until it reports that it found
// nothing to do. Other writers can run in between. On a full disk it makes room and takes smaller steps.
func (s *Store) writeInSteps(ctx context.Context, counted func(int), step func(*txn) int) error {
	for budget := stepBytes; ; {
		start, n := time.Now(), 0
		err := s.retryWhileLocked(ctx, func() error {
			return s.transact(ctx, func(w *txn) {
				start, w.budget = time.Now(), budget
				n = step(w)
			})
		})
		switch {
		case diskFull(err) && budget > minStepBytes:
			budget /= 4
		case err != nil || n == 0:
			return err
		case counted != nil:
			counted(n)
		}
		if budget < stepBytes {
			s.makeRoom(ctx)
		}
		if err := wire.Sleep(ctx, min(time.Since(start)/3, 200*time.Millisecond)); err != nil {
			return err
		}
	}
}

// batch lists the first items that the clauses select, as many as fit in one step.
func (w *txn) batch(clauses string, args ...any) []Item {
	// An item touches rows in many tables, however small it is.
	const overhead = 8 << 10
	items := w.items(clauses+` LIMIT ?`, append(args, w.budget/overhead)...)
	bytes := 0
	for i, item := range items {
		bytes += overhead + item.bytes
		if bytes >= w.budget {
			return items[:i+1]
		}
	}
	return items
}
