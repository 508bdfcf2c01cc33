package library

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"forage/engine/meaning"
	"forage/engine/words"
)

func randomVector(seed uint64) (vector meaning.Vector) {
	random := rand.New(rand.NewPCG(seed, 2))
	for i := range vector {
		vector[i] = float32(random.NormFloat64())
	}
	vector.ToUnit()
	return vector
}

// fakeModel gives each word a direction of its own, but for a few synonyms.
type fakeModel struct {
	sync.Mutex
	read []string
}

var synonyms = strings.NewReplacer("kitten", "cat", "puking", "vomit", "pony", "horse", "feet", "hooves")

func (m *fakeModel) embed(ctx context.Context, texts []string) ([]meaning.Vector, error) {
	m.Lock()
	defer m.Unlock()
	m.read = append(m.read, texts...)
	vectors := make([]meaning.Vector, len(texts))
	for i, text := range texts {
		for token := range words.Of(synonyms.Replace(text)) {
			if !token.Stop {
				vectors[i].Add(new(randomVector(uint64(crc32.ChecksumIEEE([]byte(token.Term))))), 1)
			}
		}
		vectors[i].ToUnit()
	}
	return vectors, ctx.Err()
}

// makeVectors gives the texts that the model had to read.
func makeVectors(s *Store) []string {
	model := new(fakeModel)
	must(s.History.MakeVectors(ctx, 0, model.embed, nil))
	return model.read
}

const kittenQuestion = "why is my kitten puking"

func keptPets(s *Store) Collection {
	return keep(s, "pets",
		keptPage("pets/cats", "Cats", "# Cats\n\nA cat sleeps.\n\n## Health\n\n"+strings.Repeat("Brush a cat. ", 15)+
			"\n\nA cat may vomit."),
		keptPage("pets/horses", "Horses", "# Horses\n\nTrim the hooves of a horse."))
}

func ask(s *Store, query Query) (hits []Hit, labels []string) {
	query.Limit, query.SnippetBytes = max(query.Limit, 5), 100
	if query.Embed == nil {
		query.Embed = new(fakeModel).embed
	}
	hits = must(s.History.Find(ctx, query))
	for _, hit := range hits {
		labels = append(labels, hit.Item.Label())
	}
	return hits, labels
}

func wantAnswer(t *testing.T, s *Store, query Query, want ...string) {
	t.Helper()
	if _, got := ask(s, query); !slices.Equal(got, want) {
		t.Errorf("%q found %q, want %q", query.Text, got, want)
	}
}

// paragraphs is an English page of that many units.
func paragraphs(name string, count int) CrawlResult {
	var text strings.Builder
	for n := range count {
		fmt.Fprintf(&text, "%s %d is %s\n\n", name, n, strings.Repeat("one of the many that are here, ", 8))
	}
	return keptPage(name, name, text.String())
}

func TestAQuestionFindsThePassageThatIsClosestInMeaning(t *testing.T) {
	s := fresh(t)
	keptPets(s)
	wantAnswer(t, s, Query{Text: kittenQuestion})
	makeVectors(s)
	hits, _ := ask(s, Query{Text: kittenQuestion})
	if len(hits) != 1 || !hits[0].Closest || hits[0].Weak || hits[0].Snippet != "A cat may vomit." ||
		hits[0].URL() != site("pets/cats#health") ||
		must(s.History.Item(ctx, hits[0].Item.ID)).Text[hits[0].MatchOffset:] != "A cat may vomit." {
		t.Errorf("got %+v", hits)
	}
	hits, _ = ask(s, Query{Text: "how do I trim a beard with scissors, soap and a mirror"})
	if len(hits) != 1 || !hits[0].Weak {
		t.Errorf("got %+v", hits)
	}
	broken := func(context.Context, []string) ([]meaning.Vector, error) { return nil, meaning.ErrNotInstalled }
	wantAnswer(t, s, Query{Text: "why does my pony have hooves", Embed: broken}, "Horses")
}

func TestTheModelIsLeftAloneWhenWordsAreSureOrAllThatCount(t *testing.T) {
	s := fresh(t)
	keptPets(s)
	keptManual(s)
	makeVectors(s)
	for _, text := range []string{
		"vacuum_cost", "what is vacuum_cost", "vacuum_delay", "horse hooves", "hooves of a horse", "dedlock", "hoo",
		`"kitten puking"`, "почему кошка спит",
	} {
		model, query := new(fakeModel), Query{Text: text, Limit: 5}
		byWords := must(s.History.Find(ctx, query))
		query.Embed = model.embed
		if hits, _ := ask(s, query); len(model.read) > 0 || len(hits) != len(byWords) {
			t.Errorf("%q: the model read %q, and %d hits became %d", text, model.read, len(byWords), len(hits))
		}
	}
}

func TestWhatTheModelHasNotReadKeepsItsPlaceByWords(t *testing.T) {
	s := fresh(t)
	keptPets(s)
	s.Append(person, pageEntry("de", "Kätzchen", strings.Repeat("Warum schläft mein kitten den ganzen Tag lang? ", 9)))
	if read := makeVectors(s); strings.Contains(fmt.Sprint(read), "Warum") {
		t.Errorf("the model read %q", read)
	}
	wantAnswer(t, s, Query{Text: kittenQuestion}, "Kätzchen", "Cats")
	s.Append(person, pageEntry("new", "New", "Puking is common in a kitten."))
	wantAnswer(t, s, Query{Text: kittenQuestion}, "New", "Kätzchen", "Cats")
}

func TestAPinOrSearchThatSharesAWordDoesNotHideTheClosestPage(t *testing.T) {
	s := fresh(t)
	keptPets(s)
	makeVectors(s)
	must(s.Pin(ctx, Item{Pinned: PinnedNote, Note: "Buy kitten food"}))
	wantAnswer(t, s, Query{Text: kittenQuestion}, "Cats", "Buy kitten food")
	s.Append(person, Entry{Item: Item{Kind: Search, Key: "k", Title: "pony feet"}})
	wantAnswer(t, s, Query{Text: "pony feet", Searches: true}, "Horses", "pony feet")
}

func TestPagesThatAreFilteredOutDoNotCrowdOutTheRest(t *testing.T) {
	s := fresh(t)
	pets := keptPets(s)
	var closer []CrawlResult
	for n := range pagesByMeaning + pagesByWords {
		closer = append(closer, keptPage(fmt.Sprint("secret/", n), "Secret", "A kitten is puking."))
	}
	keep(s, "secret", closer...)
	makeVectors(s)
	wantAnswer(t, s, Query{Text: kittenQuestion, Filter: Filter{Collections: []int64{pets.ID}}}, "Cats")
	wantAnswer(t, s, Query{Text: kittenQuestion, Accept: func(i Item) bool { return i.Title != "Secret" }}, "Cats")
}

func TestOnlyTheCurrentVersionIsFoundAndOnlyItsChangesAreRead(t *testing.T) {
	s := fresh(t)
	pets := keptPets(s)
	makeVectors(s)
	update(s, pets, keptPage("pets/cats", "Bees", "Open the hive."),
		keptPage("pets/horses", "Horses", "# Horses\n\nTrim the hooves of a horse."))
	if read := makeVectors(s); !slices.Equal(read, []string{"Open the hive."}) {
		t.Errorf("the model read %q", read)
	}
	wantAnswer(t, s, Query{Text: kittenQuestion})
	must(s.Collections.UndoUpdate(ctx, pets.ID))
	wantAnswer(t, s, Query{Text: kittenQuestion}, "Cats")
}

func TestVectorsLeaveTheFileWithTheirPage(t *testing.T) {
	cats := keptPage("cats", "Cats", "A cat may vomit.")
	readCats := func(s *Store) int64 { return s.Append(person, Entry{Item: *cats.Page}).ItemID(ctx) }
	for name, add := range map[string]func(s *Store) (remove func() error){
		"delete": func(s *Store) func() error {
			id := readCats(s)
			return func() error { return s.History.Delete(ctx, id) }
		},
		"clear": func(s *Store) func() error {
			readCats(s)
			return func() error { return s.Clear(ctx, nil) }
		},
		"trim": func(s *Store) func() error {
			readCats(s)
			return func() error { s.Limit(1); return s.tidy(ctx, nil) }
		},
		"drop": func(s *Store) func() error {
			c := keep(s, "pets", cats)
			return func() error { return s.Collections.Drop(ctx, c.ID, nil) }
		},
		"update": func(s *Store) func() error {
			c := keep(s, "pets", cats)
			return func() error {
				update(s, update(s, c, keptPage("cats", "Cats", "Second.")), keptPage("cats", "Cats", "Third."))
				return nil
			}
		},
	} {
		s := fresh(t)
		remove := add(s)
		makeVectors(s)
		v := must(read(ctx, s, func(w *txn) pageVectors { v, _ := w.vectors(w.item(1)); return v }))
		if len(v.units) == 0 || !onDisk(s, string(v.units)) || !onDisk(s, string(v.summary)) {
			t.Fatalf("%s: no vectors were stored", name)
		}
		check(t, remove())
		check(t, s.Close(ctx, nil))
		if onDisk(s, string(v.units)) || onDisk(s, string(v.summary)) {
			t.Errorf("%s left vectors in the file", name)
		}
	}
}

func TestLostStaleAndDamagedVectorsAreNotUsedAndAreMadeAgain(t *testing.T) {
	for _, harm := range []string{
		`DELETE FROM page_vectors`, `DELETE FROM unit_vectors`, `UPDATE page_vectors SET edition = 1`,
		`UPDATE page_vectors SET summary = x'00'`, `UPDATE page_vectors SET unread = 'x', summary = 7`,
		`UPDATE unit_vectors SET units = substr(units, 2)`, `UPDATE unit_vectors SET units = zeroblob(length(units))`,
		`UPDATE items SET digest = x'01'`,
	} {
		s := openIn(t, t.TempDir())
		keptPets(s)
		all := makeVectors(s)
		rawSQL(t, filepath.Dir(s.path), harm)
		s = beside(t, s)
		wantAnswer(t, s, Query{Text: kittenQuestion})
		wantAnswer(t, s, Query{Text: "why does my cat vomit"}, "Cats")
		if again := makeVectors(s); !slices.Equal(again, all) {
			t.Errorf("%s: the model read %q", harm, again)
		}
		wantAnswer(t, s, Query{Text: kittenQuestion}, "Cats")
	}
}

func TestOpeningsComeFirstAndAStoppedRunIsResumedWhereItWas(t *testing.T) {
	defer func(was time.Duration) { saveEvery = was }(saveEvery)
	saveEvery = 0
	s, model := fresh(t), new(fakeModel)
	keep(s, "long", paragraphs("first", 100), paragraphs("second", 100))
	stopped := errors.New("stopped")
	_, err := s.History.MakeVectors(ctx, 0, func(ctx context.Context, texts []string) ([]meaning.Vector, error) {
		if len(model.read) > 2*openingUnits {
			return nil, stopped
		}
		return model.embed(ctx, texts)
	}, nil)
	if !errors.Is(err, stopped) || !strings.HasPrefix(model.read[openingUnits], "first 0 ") ||
		!s.History.LacksVectors(ctx) {
		t.Fatalf("got %v after %.10q", err, model.read)
	}
	var last Indexing
	made := must(beside(t, s).History.MakeVectors(ctx, 0, model.embed, func(progress Indexing) { last = progress }))
	if read := slices.Compact(slices.Sorted(slices.Values(model.read))); len(read) != 200 || len(model.read) != 200 {
		t.Errorf("the model read %d units, of which %d differ", len(model.read), len(read))
	}
	if last != made || made.Pages != 2 || made.Done != made.Total || s.History.LacksVectors(ctx) {
		t.Errorf("it ended at %+v", made)
	}
}

func TestTwoProcessesThatKeepInStepPartWays(t *testing.T) {
	s, model := fresh(t), new(fakeModel)
	const pages = 60
	var all []CrawlResult
	for n := range pages {
		all = append(all, paragraphs(fmt.Sprint("page", n), 1))
	}
	keep(s, "many", all...)
	// Each batch waits for one of the other process.
	meet, ended := make(chan struct{}), make(chan error, 2)
	either, end := context.WithCancel(ctx)
	defer end()
	embed := func(ctx context.Context, texts []string) ([]meaning.Vector, error) {
		select {
		case meet <- struct{}{}:
		case <-meet:
		case <-either.Done():
		}
		return model.embed(ctx, texts)
	}
	for _, process := range []*Store{s, beside(t, s)} {
		go func() {
			_, err := process.History.MakeVectors(ctx, 0, embed, nil)
			end()
			ended <- err
		}()
	}
	check(t, errors.Join(<-ended, <-ended))
	if len(model.read) > pages*3/2 || s.History.LacksVectors(ctx) {
		t.Errorf("the model read %d units for %d", len(model.read), pages)
	}
}

func TestAPageDeletedWhileItIsReadLeavesNoVectors(t *testing.T) {
	s := fresh(t)
	id := s.Append(person, pageEntry("cats", "Cats", "A cat may vomit.")).ItemID(ctx)
	must(s.History.MakeVectors(ctx, 0, func(ctx context.Context, texts []string) ([]meaning.Vector, error) {
		check(t, s.History.Delete(ctx, id))
		return new(fakeModel).embed(ctx, texts)
	}, nil))
	if rows := must(read(ctx, s, func(w *txn) int64 { return w.number(`SELECT count(*) FROM page_vectors`) })); rows != 0 {
		t.Errorf("%d pages have vectors", rows)
	}
}

func TestPagesOfVeryShortLinesGrowTheLibraryByAQuarterAtMost(t *testing.T) {
	s := fresh(t)
	var pages []CrawlResult
	for n := range 100 {
		var text strings.Builder
		for line := range 10 * n {
			fmt.Fprintf(&text, "The %s is %s.\n\n", word(uint64(line)), word(uint64(n+line)))
		}
		pages = append(pages, keptPage(fmt.Sprint(n), "Short", text.String()))
	}
	keep(s, "short", pages...)
	size := func() int64 { check(t, s.checkpoint(ctx, "TRUNCATE")); return s.History.Size() }
	before, even := size(), randomVector(1)
	must(s.History.MakeVectors(ctx, 0, func(_ context.Context, texts []string) ([]meaning.Vector, error) {
		return slices.Repeat([]meaning.Vector{even}, len(texts)), nil
	}, nil))
	if after := size(); after == before || after > before*5/4 {
		t.Errorf("%d bytes became %d", before, after)
	}
}

func TestWordsThatTheLibraryLacks(t *testing.T) {
	s := fresh(t)
	keptPets(s)
	keep(s, "fruit", keptPage("fruit/mittens", "Gloves", "A mitten is for pulling."))
	makeVectors(s)
	// In a sentence they are the asker's own, and are not respelled.
	if hits, labels := ask(s, Query{Text: kittenQuestion}); labels[0] != "Cats" || hits[0].Respelled != "" {
		t.Errorf("got %+v", hits)
	}
	// A name, or a word with nothing close to it, gets no guesses.
	wantAnswer(t, s, Query{Text: "PUPPY"})
	wantAnswer(t, s, Query{Text: "kubernetes"})
}

func TestAPageWithNoVectorsDoesNotWinByAFewWords(t *testing.T) {
	s := fresh(t)
	keptPets(s)
	makeVectors(s)
	keep(s, "shop", keptPage("shop/shoes", "Shoes", "Kitten heels, boots, sandals, clogs and laces are sold here."))
	if _, labels := ask(s, Query{Text: kittenQuestion}); labels[0] != "Cats" {
		t.Errorf("got %q", labels)
	}
	if hits, _ := ask(s, Query{Text: "how do I wax, dry, dye, size, store and mend leather boots"}); !hits[0].Weak {
		t.Errorf("got %+v", hits)
	}
	if _, labels := ask(s, Query{Text: "where are boots and laces sold now"}); labels[0] != "Shoes" {
		t.Errorf("got %q", labels)
	}
}
