package structure

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// listed writes each entry's path and lines.
func listed(text, language string) string {
	entries := Parse(text, language).Entries()
	lineOf := func(offset int) int { return strings.Count(text[:offset], "\n") + 1 }
	var all []string
	for i, e := range entries {
		all = append(all, fmt.Sprintf("%s %d-%d", Pointer(entries, i), lineOf(e.Start), lineOf(e.End)))
	}
	return strings.Join(all, ", ")
}

var samples = []struct{ language, text, want string }{
	{"python", `"""Usage:

def in_docstring(): pass
"""
LIMIT = (1,
2)
# About it.
@cache(
    size=3)
class Pool(Base):
    async def wait(
        self,
    ) -> None:
        text = '''
def in_string():
'''
# def in_comment():
        def inner(): pass
        return text

    # Left over.

try:
    import a
except ImportError:
    def fallback(): pass`, "LIMIT 5-6, Pool 7-19, Pool/wait 11-19, Pool/wait/inner 17-18, fallback 26-26"},
	{"go", `package p

const (
	// A is first.
	A = iota
	B
)

// Serve serves.
func (s *Server[T]) Serve(
	l net.Listener,
) (err error) {
	var local = '}'
	_ = ` + "`\n}\nfunc inString() {\n`" + `
loop:
	for {
	}
}

type Server[T any] struct{ a int }`, "const 3-7, const/A 4-5, const/B 6-6, Server.Serve 9-21, Server 23-23"},
	{"typescript", `import {
  type Imported,
} from "a";
const fs = require("fs");
/** Doc. */
export const load = async (a) => {
  const local = /[}'"]/.test(` + "`${ {a: `}`} }\nfunction inString() {`" + `);
  if (a) {
  }
};
export default class Store<T> extends Base {
  @bound
  static async *items({ a }: Options): Promise<T> {
    call(function () {});
  }
  catch(e) {}
}
(function () {
  Store.prototype.old = function () {
  };
})();
type Either =
  | A
  | B;`, "load 5-11, Store 12-18, Store/items 13-16, Store/catch 17-17, Store.prototype.old 20-21, Either 23-25"},
	{"rust", `/// Doc.
#[derive(Debug)]
pub(crate) struct Cell<'a>(&'a str);
impl<'a, F: Fn() -> u8> Display for Cell<'a>
where
    F: Copy,
{
    pub const unsafe fn get(&self) -> char {
        let _ = r#"a "}
fn in_string() {"#;
        '}'
    }
}
static mut COUNT: u8 = 0;`, "Cell 1-3, impl Display for Cell 4-13, impl Display for Cell/get 8-12, COUNT 14-14"},
	{"c", `#ifndef GUARD
#define GUARD
#define OPEN(a) \
	if (a) {
BEGIN_DECLS

typedef struct node {
	int (*visit)(void);
} node_t;
enum color { RED = 1 };
/* Doc. */
static struct node *
find(int a)
{
#if A
	if (a) {
#else
	if (!a) {
#endif
		for_each(a) {
		}
	}
out:
	return 0;
}
API(int) close_all(int a,
	int b) __attribute__((pure));`, "OPEN 3-4, node_t 7-9, color 10-10, find 11-25, close_all 26-27"},
	{"cpp", `namespace net {
template <class T = int>
class EXPORT Socket final : public Base<T> {
public:
  Socket(int a)
  : a_(a),
  b_{a}
  {}
  bool operator<(const Socket&) const;
};
void Socket::Close() { log(R"x(")x"); }
}`, "net 1-12, net/Socket 2-10, net/Socket/Socket 5-8, net/Socket/operator< 9-9, net/Socket::Close 11-11"},
	{"java", `public final class Cache<K> implements Map<K, V> {
    static final int LIMIT = 3;
    private int size = count();
    static {
        load();
    }
    /** Doc. */
    @SuppressWarnings("a")
    public <T> List<T> get(K key)
        throws IOException {
        return null;
    }
    record Pair(int a) {
        @Override public String toString() { return "}"; }
    }
}`, "Cache 1-16, Cache/LIMIT 2-2, Cache/get 7-12, Cache/Pair 13-15, Cache/Pair/toString 14-14"},
	{"ruby", `module Shop
  class Cart < Base
    # Doc.
    def self.empty?(a)
      a =~ /'/ && <<~TEXT
def in_string
      TEXT
    rescue Error
      %w[' (]
    end

  private

    def total=(n) @n = "#{n["a"]}" end
  end
end`, "Shop 1-16, Shop/Cart 2-15, Shop/Cart/self.empty? 3-10, Shop/Cart/total= 14-14"},
	{"bash", `PREFIX=/usr
usage()
{
cat <<EOF
don't() {
EOF
	case $# in
	0) echo "$(basename "it's")" $((1 << BITS)) ;;
	esac
}
function git-sync {
	items=()
}`, "PREFIX 1-1, usage 2-10, git-sync 11-13"},
	{"json", `{
  // A comment, with a comma.
  "name": "a, \"b\": {",
  "a/b": [1, 2],
  "paths": {
    "get": {
      "summary": "` + long + `",
      "parameters": [{"in": "query"}]
    },
    "all": [{
      "id": "` + long + `"
    }, {
      "id": 2
    }]
  }
}`, "name 2-3, a~1b 4-4, paths 5-15, paths/get 6-9, paths/all 10-14, paths/all/0 10-12, paths/all/1 12-14"},
	{"json", "{\"a\": 1}\n{\"a\": 2}", ""},
	{"yaml", `---
about: |
  not: a key
paths:
  # Pets.
  "/pets":
    get:
      summary: ` + long + `
steps:
- name: ` + long + `
  run: b
- plain`, "about 2-3, paths 4-8, paths/~1pets 5-8, paths/~1pets/get 7-8, steps 9-12, steps/0 10-11"},
}

var long = strings.Repeat("word ", smallValue/4)

func TestEntries(t *testing.T) {
	for _, sample := range samples {
		if got := listed(sample.text, sample.language); got != sample.want {
			t.Errorf("%s:\n got %s\nwant %s", sample.language, got, sample.want)
		}
	}
}

func TestPartsLeaveWhatHoldsThemTogether(t *testing.T) {
	for _, c := range []struct {
		language, text string
		want           []string
	}{
		{"python", "if a:\n  # One.\n  b(\n  )\nelse:\n  c", []string{"  # One.\n  b(\n  )", "  c"}},
		{"go", "switch a {\ncase 1:\n\tb()\n\tc()\n}", []string{"\tb()", "\tc()"}},
		{"json", `"a": {"b": [1, 2], "c": 3}`, []string{`"b": [1, 2],`, `"c": 3`}},
		{"yaml", "- a: 1\n  b:\n  - 2", []string{" a: 1", "  b:\n  - 2"}},
	} {
		var got []string
		for _, part := range Parse(c.text, c.language).Parts(Span{0, len(c.text)}) {
			got = append(got, c.text[part.Start:part.End])
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.language, got, c.want)
		}
	}
}

// checkNesting holds any text to entries and parts that are in order, and inside what holds them.
func checkNesting(t *testing.T, text, language string) {
	file := Parse(text, language)
	entries, ends := file.Entries(), map[int]int{}
	for _, e := range entries {
		outer := Span{0, len(text)}
		if e.Parent >= 0 {
			outer = entries[e.Parent].Span
		}
		if e.Start < max(outer.Start, ends[e.Parent]) || e.End > outer.End || e.End <= e.Start {
			t.Fatalf("%s %q: entry %v in %v", language, text, e, outer)
		}
		ends[e.Parent] = e.End
		at := e.Start
		for _, part := range file.Parts(e.Span) {
			if part.Start < at || part.End > e.End || part.End <= part.Start {
				t.Fatalf("%s %q: part %v of %v", language, text, part, e)
			}
			at = part.End
		}
	}
}

func TestDamagedFilesStillNest(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		text := samples[random.IntN(len(samples))].text
		for range random.IntN(6) {
			at, other := random.IntN(len(text)+1), samples[random.IntN(len(samples))].text
			from := random.IntN(len(other))
			text = text[:at] + other[from:min(from+random.IntN(12), len(other))] + text[min(at+random.IntN(9), len(text)):]
		}
		checkNesting(t, text, samples[random.IntN(len(samples))].language)
	}
}

func FuzzEntries(f *testing.F) {
	for i, sample := range samples {
		f.Add(sample.text, uint8(i))
	}
	f.Fuzz(func(t *testing.T, text string, i uint8) { checkNesting(t, text, samples[int(i)%len(samples)].language) })
}
