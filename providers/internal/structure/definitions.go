package structure

import (
	"slices"
	"strings"

	"forage/providers/internal/lazy"
)

// kind is what a statement defines, which decides what counts as a definition inside it.
type kind uint8

const (
	none kind = iota
	function
	// class is any type.
	class
	// namespace is also the file itself.
	namespace
	value
	// group is Go's const, var or type with several names in parentheses.
	group
)

func keywords(functions, classes, namespaces, values string) map[string]kind {
	all := map[string]kind{}
	for kind, words := range map[kind]string{function: functions, class: classes, namespace: namespaces, value: values} {
		for word := range strings.FieldsSeq(words) {
			all[word] = kind
		}
	}
	return all
}

// notDefining start statements that define nothing, though some look as if they did.
var notDefining = strings.Fields(
	"if else for foreach while do switch case try catch with return throw yield await import from package echo friend")

// notFunctions come before parentheses in a declaration, and are not its name.
var notFunctions = strings.Fields("__attribute__ __declspec alignas decltype noexcept requires static_assert " +
	"_Static_assert explicit void int char")

var (
	macro        = lazy.Regexp(`^#\s*define\s+(\w+)[(\s]`)
	rubyMethod   = lazy.Regexp(`^(?:\w+ )?def +([^\s(;#]+)`)
	pointerName  = lazy.Regexp(`^\([\w\s]*\*\s*(\w+)\s*\)$`)
	receiverType = lazy.Regexp(`([\pL\w]+)(?:\[.*\])?\s*\)$`)
)

func (c *code) Entries() []Entry {
	return c.appendEntries(nil, c.statements(0, len(c.lines)), namespace, -1, 0)
}

// appendEntries also looks inside what is no definition, such as an if, or a function that is called at once.
func (c *code) appendEntries(entries []Entry, statements []statement, scope kind, parent, depth int) []Entry {
	for _, s := range statements {
		if len(entries) == maxEntries || depth == maxDepth {
			break
		}
		if c.lines[s.head].code == "" {
			continue
		}
		signature, inner := c.span(s.head, c.signatureEnd(s)), parent
		name, kind := c.define(s, signature, scope)
		if kind != none {
			entries, inner = append(entries, Entry{c.span(s.first, s.last), name, signature, parent}), len(entries)
		}
		switch {
		case c.typed && kind == none && strings.HasPrefix(c.lines[s.head].code, "extern"):
			entries = c.appendEntries(entries, c.body(s), scope, inner, depth+1)
		case !c.typed || kind == class || kind == namespace:
			entries = c.appendEntries(entries, c.body(s), kind, inner, depth+1)
		}
	}
	return entries
}

// define names what a statement defines.
func (c *code) define(s statement, signature Span, scope kind) (string, kind) {
	if c.isDirective(s.head) {
		if match := macro().FindStringSubmatch(c.lines[s.head].code); match != nil {
			return match[1], value
		}
		return "", none
	}
	if c.percents {
		if match := rubyMethod().FindStringSubmatch(c.lines[s.head].code); match != nil {
			return match[1], function
		}
	}
	if c.braces {
		signature.End = c.lines[s.last].End // its parameters may be all its body
	}
	tokens := c.tokens(signature)
	switch {
	case len(tokens) == 0, slices.Contains(notDefining, tokens[0]) && scope != class:
		return "", none
	case scope == group && isName(tokens[0]):
		return tokens[0], value
	case c.typed:
		return c.defineTyped(tokens, c.lines[s.last].code, scope)
	}
	if name, kind := c.defineByKeyword(tokens, scope); kind != none {
		return name, kind
	}
	if name := assigned(tokens); name != "" && c.bare && c.braces && isFunction(tokens) {
		return name, function
	} else if isUpper(name) && slices.Contains(tokens, "=") && (scope == namespace || scope == class) {
		return name, value
	}
	return c.defineBare(tokens, s, scope)
}

// defineByKeyword reads modifiers, a keyword and a name.
func (c *code) defineByKeyword(tokens []string, scope kind) (string, kind) {
	for i := 0; i+1 < len(tokens); i++ {
		word, rest := tokens[i], tokens[i+1:]
		if len(rest) > 1 && (rest[0] == "*" || rest[0] == "mut" || rest[0] == "&") {
			rest = rest[1:]
		}
		switch kind := c.keywords[word]; {
		case kind == none && (isName(word) || i == 1 && tokens[0] == "pub"):
		case kind == none:
			return "", none
		case kind != function && len(rest) > 1 && isName(rest[1]) && c.modifies(rest[0]): // const fn, enum class
		case word == "impl":
			return implName(tokens[i:]), class
		case word == "func" && len(rest) > 2 && isGroup(rest[0]) && isGroup(rest[2]) && scope == namespace:
			if match := receiverType().FindStringSubmatch(rest[0]); match != nil {
				return match[1] + "." + rest[1], function
			}
		case kind != function && isGroup(rest[0]) && len(tokens) == 2 && scope == namespace:
			return word, group
		case !isName(rest[0]), !c.bare && !isWordByte(rest[0][0]):
			return "", none
		case word == "type" && c.bare && (len(rest) == 1 || rest[1] != "="): // an item of an import
			return "", none
		case kind == value && c.bare && isFunction(rest):
			return rest[0], function
		case kind == value && (scope != namespace && (scope != class || word != "const") || isImport(rest)):
			return "", none
		default:
			return rest[0], kind
		}
	}
	return "", none
}

// modifies reports a word that shows the keyword before it to be only a modifier.
func (c *code) modifies(word string) bool {
	return c.keywords[word] != none && word != "type" || word == "unsafe" || word == "async"
}

func isImport(tokens []string) bool {
	return slices.ContainsFunc(tokens, func(token string) bool {
		return token == "require" || strings.HasPrefix(token, "(require(")
	})
}

func implName(tokens []string) string {
	end := slices.IndexFunc(tokens, func(token string) bool { return token == "{" || token == "where" })
	if end < 0 {
		end = len(tokens)
	}
	return strings.NewReplacer("& ", "&", "' ", "'").Replace(strings.Join(tokens[:end], " "))
}

// assigned is the name before a statement's = or colon, if only modifiers come before that.
func assigned(tokens []string) string {
	at := slices.IndexFunc(tokens, func(token string) bool { return !isName(token) })
	if at < 1 || tokens[at] != "=" && tokens[at] != ":" {
		return ""
	}
	return tokens[at-1]
}

// isFunction reports that what is assigned is a function or a class.
func isFunction(tokens []string) bool {
	at := slices.Index(tokens, "=")
	if at < 0 && tokens[len(tokens)-1] == "{" { // without a body it may be a type
		at = slices.Index(tokens, ":")
	}
	rest := tokens[at+1:]
	if len(rest) > 0 && rest[0] == "async" {
		rest = rest[1:]
	}
	if at < 0 || len(rest) < 2 {
		return false
	}
	return rest[0] == "function" || rest[0] == "class" || rest[1] == "=>" ||
		isGroup(rest[0]) && rest[1] == ":" && slices.Contains(rest, "=>")
}

// defineBare finds a function that has no keyword: a method of JavaScript, or a function of the shell.
func (c *code) defineBare(tokens []string, s statement, scope kind) (string, kind) {
	at := slices.IndexFunc(tokens, func(token string) bool { return !isName(token) && token != "*" })
	if !c.bare || at < 1 || !isGroup(tokens[at]) || !isName(tokens[at-1]) {
		return "", none
	}
	name, rest := tokens[at-1], tokens[at+1:]
	hasBody := len(rest) > 0 && (rest[0] == "{" || rest[0] == ":" && rest[len(rest)-1] == "{")
	switch {
	case !c.braces && at == 1 && tokens[at] == "()" && (hasBody || s.last > s.head):
	case c.braces && name == "function" && tokens[0] == "export":
		name = "default"
	case c.braces && name != "function" && (hasBody || scope == class):
	default:
		return "", none
	}
	return name, function
}

// defineTyped reads a declaration of the C family. ending is its last line.
func (c *code) defineTyped(tokens []string, ending string, scope kind) (string, kind) {
	hasBody := tokens[len(tokens)-1] == "{"
	if slices.Contains(tokens, "typedef") {
		return c.typedefName(tokens, ending), class
	}
	end := slices.IndexFunc(tokens, func(token string) bool {
		return slices.Contains([]string{"=", ":", "{", ";", "extends", "implements", "permits", "final"}, token) &&
			(token != "final" || c.rawPrefixes)
	})
	if end < 1 {
		return "", none
	}
	head, keyword := tokens[:end], slices.IndexFunc(tokens[:end], func(t string) bool { return c.keywords[t] != none })
	call := callIn(head)
	switch last := head[end-1]; {
	case keyword >= 0 && head[keyword] == "record" && call == keyword+1:
		return head[call], class
	case keyword >= 0 && hasBody && (call < 0 || isUpper(head[call])):
		for _, name := range slices.Backward(head[keyword+1:]) {
			if isName(name) && c.keywords[name] == none && (name == last && end == keyword+2 || !isUpper(name)) {
				return name, c.keywords[head[keyword]]
			}
		}
	case call > 0, call == 0 && (hasBody || scope == class && !isUpper(head[0])):
		return head[call], function
	case tokens[end] == "=" && isName(last) && strings.HasSuffix(ending, ";") &&
		(scope == namespace || isUpper(last) || slices.Contains(head, "using")):
		return last, value
	}
	return "", none
}

// callIn finds the name before a function's parameters, or gives -1. It may follow a macro that has its own.
func callIn(tokens []string) int {
	found := -1
	for i, name := range tokens[:len(tokens)-1] {
		isCall := isName(name) && isGroup(tokens[i+1]) && !strings.HasPrefix(tokens[i+1], "(*")
		switch {
		case !isCall, slices.Contains(notFunctions, name):
		case !isUpper(name) && i > 0:
			return i
		case found < 0:
			found = i
		}
	}
	return found
}

func (c *code) typedefName(tokens []string, ending string) (name string) {
	if tokens[len(tokens)-1] == "{" {
		ending, _, _ = strings.Cut(ending[strings.LastIndexByte(ending, '}')+1:], ",")
		tokens = strings.FieldsFunc(ending, func(r rune) bool { return r < 0x80 && !isWordByte(byte(r)) })
	}
	name = "typedef"
	for _, token := range tokens {
		if match := pointerName().FindStringSubmatch(token); match != nil {
			return match[1]
		}
		if token == "__attribute__" && name != "typedef" {
			break
		}
		if isName(token) {
			name = token
		}
	}
	return name
}
