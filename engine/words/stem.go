package words

import (
	"hash/maphash"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"golang.org/x/text/unicode/norm"
)

const maxTermBytes = 64

const stopWords = " a about an and are as at be by can could did do does for from how i if in into is it its me my " +
	"of on or should so " +
	"that the their there this to was we what when where which who why will with would you your "

// Fold drops a token's case, accents and width, but not its ending.
func Fold(token string) string {
	folded := make([]byte, 0, maxTermBytes+utf8.UTFMax)
	for _, r := range norm.NFKD.String(token) {
		if len(folded) >= maxTermBytes {
			break
		}
		if r < utf8.RuneSelf {
			if class, _ := classAt(string(r), 0); class == separator {
				continue
			}
		}
		if accent := r >= 0x300 && r <= 0x36f || r == 0xfe0f; !accent {
			folded = utf8.AppendRune(folded, unicode.ToLower(unicode.ToUpper(r)))
		}
	}
	return string(folded)
}

type stem struct {
	token, term string
	stop        bool
}

// stemCache holds the latest stem for each hash. Stemming costs far more than scanning, and words repeat.
var (
	stemCache [1 << 15]atomic.Pointer[stem]
	stemSeed  = maphash.MakeSeed()
)

// stemOf leaves snake_case exact. A camelCase name is stemmed as a word, since people also type it in lower case.
func stemOf(token string) *stem {
	if len(token) > 4*maxTermBytes {
		return &stem{term: Fold(token)}
	}
	slot := &stemCache[maphash.String(stemSeed, token)%uint64(len(stemCache))]
	if cached := slot.Load(); cached != nil && cached.token == token {
		return cached
	}
	folded := Fold(token)
	s := &stem{token: strings.Clone(token), term: folded, stop: strings.Contains(stopWords, " "+folded+" ")}
	if !strings.ContainsFunc(folded, func(r rune) bool { return r < 'a' || r > 'z' }) {
		env := snowballstem.NewEnv(folded)
		english.Stem(env)
		s.term = env.Current()
	}
	slot.Store(s)
	return s
}
