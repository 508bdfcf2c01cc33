package structure

import (
	"regexp"

	"forage/providers/internal/lazy"
)

// language says how comments and strings are written, and how statements end.
type language struct {
	// slashes is for // and /* */ comments, and hashes for # comments.
	slashes, hashes bool
	// quotes open strings that end with their line, and longQuotes those that need not.
	// In rawQuotes a backslash is no escape. Where ' is none of these, it may open one character.
	quotes, longQuotes, rawQuotes string
	// triples is for """ strings.
	triples bool
	// interpolation opens code inside a string.
	interpolation string
	// The other kinds of string: /a/, %w[a], and r#"a"# or R"(a)".
	regexps, percents, rawPrefixes bool
	// heredoc matches <<END, and captures the word.
	heredoc func() *regexp.Regexp
	// directives is for the lines of a preprocessor.
	directives bool

	// braces says that a block is in braces, and ends that a word closes it. With semicolons, a statement runs on to one.
	braces, ends, semicolons bool
	// typed says that a function starts with its type, and bare that it may start with its name.
	typed, bare bool
	// keywords start definitions.
	keywords map[string]kind
}

var (
	c = language{
		slashes: true, quotes: `"`, rawPrefixes: true, directives: true, braces: true, semicolons: true, typed: true,
		keywords: keywords("", "class struct union enum concept", "namespace", ""),
	}
	java = language{
		slashes: true, quotes: `"`, triples: true, directives: true, braces: true, semicolons: true, typed: true,
		keywords: keywords("", "class interface @interface enum record struct", "namespace", ""),
	}
	javascript = language{
		slashes: true, quotes: `"'`, longQuotes: "`", interpolation: "${", regexps: true, braces: true, bare: true,
		keywords: keywords("function", "class interface enum type", "namespace module", "const let var"),
	}
	kotlin = language{
		slashes: true, quotes: `"`, triples: true, braces: true,
		keywords: keywords("fun func def",
			"class interface object trait struct enum protocol extension actor typealias", "", "val let var"),
	}
)

var languages = map[string]language{
	"c": c, "cpp": c, "java": java, "csharp": java, "javascript": javascript, "typescript": javascript,
	"kotlin": kotlin, "scala": kotlin, "swift": kotlin,
	"python": {hashes: true, quotes: `"'`, triples: true, keywords: keywords("def", "class", "", "")},
	"go": {
		slashes: true, quotes: `"`, rawQuotes: "`", braces: true, keywords: keywords("func", "type", "", "const var"),
	},
	"rust": {
		slashes: true, longQuotes: `"`, rawPrefixes: true, braces: true, semicolons: true,
		keywords: keywords("fn macro_rules!", "struct enum union trait impl type", "mod", "const static"),
	},
	"ruby": {
		hashes: true, longQuotes: "\"'`", interpolation: "#{", regexps: true, percents: true, ends: true,
		heredoc: lazy.Regexp(`^<<[-~]?['"]?([A-Za-z_]\w*)`), keywords: keywords("", "class module", "", ""),
	},
	"bash": {
		hashes: true, longQuotes: `"`, rawQuotes: "'", interpolation: "$(", ends: true, bare: true,
		heredoc: lazy.Regexp(`^<<-? *['"\\]?([A-Za-z_][\w-]*)(?:['"\n>|]| [^)])`), keywords: keywords("function", "", "", ""),
	},
	"php": {
		slashes: true, hashes: true, longQuotes: `"'`, heredoc: lazy.Regexp(`^<<<['"]?(\w+)`), braces: true,
		keywords: keywords("function", "class interface trait enum", "", "const"),
	},
	"protobuf": {
		slashes: true, quotes: `"'`, braces: true, semicolons: true,
		keywords: keywords("rpc", "message enum service", "", ""),
	},
}
