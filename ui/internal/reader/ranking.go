package reader

import (
	"context"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"forage/engine/passages"
	"forage/providers/markdown"
	"forage/providers/wire"
)

const (
	// The view moves by itself only to a passage that holds this share of the query, or is no guess.
	minCoverage = 0.4
	// A ranking that takes longer than this says so, and the page shows meanwhile.
	slowRanking = 150 * time.Millisecond
)

// Ranker finds the parts of documents that best match a query. It fails only when ctx ends.
type Ranker func(ctx context.Context, query string, sources ...*markdown.Document) (*passages.Ranking, error)

// ranking is a Ranker's work under way.
type ranking struct {
	cancel context.CancelFunc
	slow   bool
}

// answer is what the reader keeps of a Ranker's result.
type answer struct {
	// passages is best first, and convincing says that the first is more than a guess.
	passages   []Range
	convincing bool
	// verdict says in a few words how they matched.
	verdict string
	// unsure says that words alone were not enough.
	unsure bool
	// hasNearest says that the query is a name that is not there, and that the verdict has others like it.
	hasNearest bool
}

type rankedMsg struct {
	ranking *ranking
	// text is the document as it was ranked. It may have changed since.
	text string
	answer
}

type slowRankingMsg struct{ ranking *ranking }

func startRanking(rank Ranker, query string, document *markdown.Document) (*ranking, tea.Cmd) {
	ctx, cancel := context.WithCancel(context.Background())
	started := &ranking{cancel: cancel}
	work := func() tea.Msg {
		defer cancel()
		result, err := rank(ctx, query, document)
		if err != nil {
			return nil
		}
		return rankedMsg{started, document.Text, answerOf(result)}
	}
	watch := func() tea.Msg {
		if wire.Sleep(ctx, slowRanking) != nil {
			return nil
		}
		return slowRankingMsg{started}
	}
	return started, tea.Batch(work, watch)
}

func answerOf(result *passages.Ranking) answer {
	a := answer{unsure: result.Unsure, hasNearest: result.LacksName() && len(result.Nearest) > 0}
	hits := result.Leading()
	for _, hit := range hits {
		a.passages = append(a.passages, hit.Range)
	}
	a.convincing = len(hits) > 0 && (!result.Weak || hits[0].Coverage >= minCoverage)
	switch {
	case a.hasNearest:
		a.verdict = "nearest: " + strings.Join(result.Nearest[:min(len(result.Nearest), 2)], ", ")
	case !a.convincing && result.Match == passages.ByMeaning:
		a.verdict = "probably not here"
	case !a.convincing:
		a.verdict = "few words match"
	case result.Weak:
		a.verdict = "some words match"
	case result.Match == passages.ByMeaning:
		a.verdict = "closest by meaning"
	default:
		a.verdict = "matched by words"
	}
	return a
}
