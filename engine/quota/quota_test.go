package quota

import (
	"bytes"
	"errors"
	"os"
	"testing"
	"time"

	"forage/engine/library"
	"forage/providers/wire"
)

func TestLimitsAreSharedAndBelongToTheKey(t *testing.T) {
	ctx, dir := t.Context(), t.TempDir()
	s, other := library.New(dir), library.New(dir)
	mine, theirs := Open(ctx, s, "brave", "CANARY-77"), func() *Account { return Open(ctx, other, "brave", "CANARY-77") }
	if mine.Reserve(ctx) != 0 || theirs().Reserve(ctx) != 0 {
		t.Error("paced before any refusal")
	}
	mine.Limited(ctx, 20*time.Second)
	slot := func(a *Account) time.Time { wait := a.Reserve(ctx); return time.Now().Add(wait) }
	first, second := slot(theirs()), slot(mine)
	if time.Until(first) < 10*time.Second || second.Sub(first) < maxSpacing/2 {
		t.Errorf("slots at %v and %v", first, second)
	}
	mine.Settle(wire.Fail(wire.Quota, "spent"))
	renewed := Open(ctx, s, "brave", "new")
	if theirs().Cooling < 59*time.Minute || renewed.Cooling != 0 || renewed.Reserve(ctx) != 0 {
		t.Errorf("cooling %v, with a new key %v", theirs().Cooling, renewed.Cooling)
	}
	theirs().Settle(nil)
	if theirs().Cooling != 0 {
		t.Error("the cool-down was not lifted")
	}
	if err := errors.Join(other.Close(ctx, nil), s.Close(ctx, nil)); err != nil {
		t.Fatal(err)
	}
	file, _ := os.ReadFile(s.History.Path())
	if !bytes.Contains(file, []byte("brave")) || bytes.Contains(file, []byte("CANARY")) {
		t.Error("the file should have the account, and not its key")
	}
}
