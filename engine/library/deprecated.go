package library

import (
	"context"
	"strings"

	"forage/providers/clean"
)

// Account is AccountContext without a context.
//
// Deprecated: Use [Store.AccountContext].
func (s *Store) Account(provider, credentials string) *Account {
	return s.AccountContext(context.Background(), provider, credentials)
}

// Annotate replaces a pin's note, whatever it is by now.
//
// Deprecated: Use [Store.EditNote], which loses no other process's edit.
func (s *Store) Annotate(pin int64, note string) error {
	return s.scrubbed(s.writeAndScrub(context.Background(), func(w *txn) {
		w.setNote(pin, clean.Paragraphs(note))
		w.markUnscrubbed(Pin)
	}))
}

// Clear is ClearContext without a context.
//
// Deprecated: Use [Store.ClearContext].
func (s *Store) Clear() error {
	return s.ClearContext(context.Background(), nil)
}

// Current is CurrentContext without a context.
//
// Deprecated: Use [Store.CurrentContext].
func (s *Store) Current() (Session, error) {
	return s.CurrentContext(context.Background())
}

// Delete is DeleteContext without a context.
//
// Deprecated: Use [Store.DeleteContext].
func (s *Store) Delete(id int64) error {
	return s.scrubbed(s.DeleteContext(context.Background(), id))
}

// DeleteSession is DeleteSessionContext without a context.
//
// Deprecated: Use [Store.DeleteSessionContext].
func (s *Store) DeleteSession(id int64) error {
	return s.DeleteSessionContext(context.Background(), id, nil)
}

// ExportJSON is WriteJSON into a string.
//
// Deprecated: Use [Store.WriteJSON].
func (s *Store) ExportJSON(session Session) (string, error) {
	var out strings.Builder
	err := s.WriteJSON(context.Background(), &out, session)
	return out.String(), err
}

// ExportMarkdown is WriteMarkdown into a string.
//
// Deprecated: Use [Store.WriteMarkdown].
func (s *Store) ExportMarkdown(session Session) (string, error) {
	var out strings.Builder
	err := s.WriteMarkdown(context.Background(), &out, session)
	return out.String(), err
}

// Find is FindContext without a context.
//
// Deprecated: Use [Store.FindContext].
func (s *Store) Find(query Query) ([]Hit, error) {
	return s.FindContext(context.Background(), query)
}

// Item is ItemContext without a context.
//
// Deprecated: Use [Store.ItemContext].
func (s *Store) Item(id int64) (Item, error) {
	return s.ItemContext(context.Background(), id)
}

// Message is MessageContext without a context.
//
// Deprecated: Use [Store.MessageContext].
func (s *Store) Message(pins []int64) (string, error) {
	return s.MessageContext(context.Background(), pins)
}

// Named is NamedContext without a context.
//
// Deprecated: Use [Store.NamedContext].
func (s *Store) Named(name string) (Session, error) {
	return s.NamedContext(context.Background(), name)
}

// Pin is PinContext without a context.
//
// Deprecated: Use [Store.PinContext].
func (s *Store) Pin(pin Item) (pinned Entry, err error) {
	return s.PinContext(context.Background(), pin)
}

// Pins lists every session's pins and notes, newest first.
//
// Deprecated: Use [Store.OrderedPins].
func (s *Store) Pins(limit int) ([]Entry, error) {
	return read(context.Background(), s, func(w *txn) []Entry {
		return list(w, (*Entry).fields, selectPins+`ORDER BY i.stored_at DESC LIMIT ?`, limit)
	})
}

// Reading is ReadingContext without a context.
//
// Deprecated: Use [Store.ReadingContext].
func (s *Store) Reading(session, url string, accept func(Item) bool) (page Item, found bool) {
	return s.ReadingContext(context.Background(), session, url, accept)
}

// Recall is RecallContext without a context.
//
// Deprecated: Use [Store.RecallContext].
func (s *Store) Recall(kind Kind, key string, accept func(Item) bool) (item Item, found bool) {
	return s.RecallContext(context.Background(), kind, key, accept)
}

// Recent is RecentContext without a context.
//
// Deprecated: Use [Store.RecentContext].
func (s *Store) Recent(kind Kind) (titles []string) {
	return s.RecentContext(context.Background(), kind)
}

// Rename is RenameContext without a context.
//
// Deprecated: Use [Store.RenameContext].
func (s *Store) Rename(id int64, name string) error {
	return s.RenameContext(context.Background(), id, name)
}

// Sessions is SessionsContext without a context.
//
// Deprecated: Use [Store.SessionsContext].
func (s *Store) Sessions(limit int) ([]Session, error) {
	return s.SessionsContext(context.Background(), limit)
}

// SetPlace is SetPlaceContext without a context.
//
// Deprecated: Use [Store.SetPlaceContext].
func (s *Store) SetPlace(page Item, offset int) error {
	return s.SetPlaceContext(context.Background(), page, offset)
}

// Switch is SwitchContext without a context.
//
// Deprecated: Use [Store.SwitchContext].
func (s *Store) Switch(name string) (session Session, err error) {
	return s.SwitchContext(context.Background(), name)
}

// Timeline is TimelineContext without a context.
//
// Deprecated: Use [Store.TimelineContext].
func (s *Store) Timeline(session int64, limit int) ([]Entry, error) {
	return s.TimelineContext(context.Background(), session, limit)
}

// Visited is VisitedContext without a context.
//
// Deprecated: Use [Store.VisitedContext].
func (s *Store) Visited(urls []string) map[string]bool {
	return s.VisitedContext(context.Background(), urls)
}

// Record is Append without its Receipt.
//
// Deprecated: Use [Store.Append].
func (s *Store) Record(who Who, entry Entry) { s.Append(who, entry) }

// scrubbed waits until deleted text has left the file, as Delete and Annotate promised.
func (s *Store) scrubbed(err error) error {
	if err != nil {
		return err
	}
	return s.explain(s.finishErasing(context.Background(), nil))
}
