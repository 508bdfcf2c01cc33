package passages

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"forage/engine/meaning"
	"forage/providers/markdown"
)

// Ranking by meaning skims every paragraph with the model's table of words, has the model read the likeliest,
// and scores their sentences. The weights come from softmax regressions, and a logistic one for a weak match, fitted to
// model-labelled questions: the tuning rows of teatest/testdata/questions.json, and more on R's manuals, forums and
// articles. Few of those ask for code, so its penalty is milder than fitted. Each score is log-odds plus a constant.
const (
	// For choosing what the model reads: the token match by the table of words, and the share of the words' best score.
	skimWeight, wordsWeight = 36, 2
	// For a sentence: its cosine, its token match and its stretch's, its section's mean cosine, the square of the
	// words' coverage, and the logarithm of its tokens.
	cosineWeight, matchWeight, stretchWeight, sectionMeanWeight, coverageWeight, sizeWeight = 9.4, 8.3, 6.6, 3.5, 1.3, 0.6
	// What is taken off for being code, for being only links, for asking rather than answering, and for each
	// source that comes earlier.
	codePenalty, linksPenalty, askingPenalty, sourcePenalty = 2.5, 6, 4, 0.1
	// For the doubt that the answer is there: the best sentence's score, the question's worst match, and two things
	// that raise both by chance: the question's focus, and the logarithm of the sources' tokens.
	// Past maxDoubt the ranking is weak.
	doubtOfScore, doubtOfWorst, doubtOfFocus, doubtOfSize, maxDoubt = -0.29, -5.2, 20, 0.25, -5.27
	usualFocus, highFocus, longPage                                 = 0.70, 0.74, 10_000
)

const (
	// A sentence past fullSentence tokens gains nothing by its size.
	fullSentence = 40
	// A query of fewer words than sentenceWords is a few terms, not a sentence.
	sentenceWords = 5
)

// Refine ranks by meaning, unless the words of one of the rankings are sure. The rankings share what the model can
// read in the time. Without a usable model they stay as they are. The error is that of ctx.
func Refine(ctx context.Context, folder *meaning.Folder, rankings ...*Ranking) error {
	var unsure []*Ranking
	for _, r := range rankings {
		switch {
		case r.Unsure, !r.Weak && r.mayBeChance() && r.suitsModel():
			unsure = append(unsure, r)
		case !r.Weak:
			return ctx.Err()
		}
	}
	if len(unsure) == 0 {
		return ctx.Err()
	}
	model, err := folder.Model()
	if err != nil {
		return ctx.Err() // `forage model status` says why
	}
	budget := max(meaning.ReadingBudget()/len(unsure), meaning.ReadingBudget()/4)
	for _, r := range unsure {
		if err := r.rankByMeaning(ctx, model.Ask(r.query.text), budget); err != nil {
			return err
		}
	}
	return nil
}

// mayBeChance reports a match of a question that is mostly grammar, and names nothing. A page may well have its few
// other words together by chance, as for "What does she do for a living?".
func (r *Ranking) mayBeChance() bool {
	var required int
	for _, c := range r.query.concepts {
		if c.exact {
			return false
		}
		if c.required {
			required++
		}
	}
	return len(r.query.phrase) >= sentenceWords && 2*required <= len(r.query.phrase) && !r.Hits[0].unit.hasPhrase
}

// suitsModel reports an English query of sources that are mostly English prose.
func (r *Ranking) suitsModel() bool {
	if IsMostlyNames(r.query.text) || !meaning.IsReadable(r.query.text) {
		return false
	}
	var prose, others int
	for _, d := range r.documents {
		d.isProse = d.isEnglishProse()
		if d.isProse {
			prose++
		} else if len(d.units) > 0 {
			others++
		}
	}
	return prose > 0 && prose >= others
}

func (d *rankedPage) isEnglishProse() bool {
	isProse := func(u unit) bool { return !d.blocks[u.block].IsCode() }
	return slices.ContainsFunc(d.units, isProse) && meaning.IsReadable(d.Masked())
}

func (r *Ranking) rankByMeaning(ctx context.Context, question *meaning.Question, budget int) error {
	stretches, tokens, err := r.likeliest(ctx, question, budget)
	if err != nil {
		return err
	}
	texts := make([]meaning.Text, len(stretches))
	for i := range stretches {
		s, d := &stretches[i], r.documents[stretches[i].source]
		s.sentences, texts[i].Titles = d.sentencesToRead(s), d.titlesOver(s.unit)
		for _, sentence := range s.sentences {
			texts[i].Sentences = append(texts[i].Sentences, d.plain(sentence))
		}
	}
	readings, err := question.Read(ctx, texts)
	if err != nil {
		return err
	}
	hits := r.scoreSentences(stretches, readings)
	if len(hits) == 0 {
		return nil
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
	best := hits[0].Score
	for i := range hits {
		hits[i].Score = math.Exp(hits[i].Score - best)
	}
	weak := r.doubt(question, readings, best, tokens) > maxDoubt
	switch {
	case !r.Weak && r.Hits[0].unit == hits[0].unit: // the words were right
	case weak && len(r.Hits) == 0 && len(r.query.phrase) == 1: // a name that is not there, which guesses would not help
	default:
		r.Hits, r.Match, r.Weak = hits[:min(len(hits), maxHits)], ByMeaning, weak
	}
	return nil
}

func (r *Ranking) doubt(question *meaning.Question, readings []meaning.Reading, bestScore float64, tokens int) float64 {
	doubt := doubtOfScore*bestScore + doubtOfWorst*float64(question.WorstMatch(readings)) +
		doubtOfSize*math.Log(float64(min(tokens, longPage))/longPage)
	if len(r.query.phrase) >= sentenceWords { // a few terms are always focused
		doubt += doubtOfFocus * (min(float64(question.Focus), highFocus) - usualFocus)
	}
	return doubt
}

func (r *Ranking) scoreSentences(stretches []stretch, readings []meaning.Reading) (hits []Hit) {
	type sum struct{ cosines, count float64 }
	sections := map[[2]int]sum{}
	for i, s := range stretches {
		key := [2]int{s.source, s.unit.section}
		sections[key] = sum{sections[key].cosines + float64(readings[i].Cosine), sections[key].count + 1}
	}
	for i, s := range stretches {
		section := sections[[2]int{s.source, s.unit.section}]
		shared := s.prior + stretchWeight*float64(readings[i].TokenMatch) +
			sectionMeanWeight*section.cosines/section.count + coverageWeight*s.words.Coverage*s.words.Coverage
		for j, likeness := range readings[i].Sentences {
			if likeness.Tokens == 0 {
				continue
			}
			score := shared + float64(cosineWeight*likeness.Cosine+matchWeight*likeness.TokenMatch) +
				sizeWeight*math.Log(float64(1+min(likeness.Tokens, fullSentence)))
			score -= r.documents[s.source].penaltyOf(s.sentences[j], s.unit)
			hits = append(hits, Hit{s.source, s.sentences[j], score, s.words.Coverage, s.unit})
		}
	}
	return hits
}

// penaltyOf is what a sentence loses beyond its unit's prior.
func (d *rankedPage) penaltyOf(sentence markdown.Range, u *unit) float64 {
	_, inCode := d.CodeBlockAt(sentence.End - 1)
	switch {
	case inCode && !d.blocks[u.block].IsCode():
		return codePenalty
	case strings.HasSuffix(d.plain(sentence), "?"):
		return askingPenalty
	}
	return 0
}
