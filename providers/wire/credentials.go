package wire

import (
	"regexp"
	"strings"
)

// mask stands for a credential's value. It leaves the URL a valid one.
const mask = "REDACTED"

// A backslash is allowed in a name, for a URL that was escaped as Markdown. An escaped
// separator is for a URL within another's query, as a login page's "next" is.
var (
	urlInText     = regexp.MustCompile(`[hH][tT][tT][pP][sS]?://[^\s<>"]+`)
	parameterName = regexp.MustCompile(`(?:[?&;#]|%3[fF]|%26)((?:[\w.\\\[\]-]|%5[bBdD])+)(?:=|%3[dD])`)
	// These stand where a reader is to put a value of their own, or where one was masked already.
	placeholder = regexp.MustCompile(`^(?:(?i:your)[\\_-]|\[redacted\]|\$?\{)`)
	variable    = regexp.MustCompile(`^\$[A-Z\\_]+$`)

	credentialName = regexp.MustCompile(`^(?:sig|sign|key|pw|pwd|pass|jwt|auth|authorization|hmac|otp|hdnts)$|` +
		`(?:token|signature|secret|password|passwd|passcode|credentials?|sessionid|sessid|keyid|` +
		`(?:api|access|auth|app|secret|private)key|(?:oob|auth|access|reset|verification)code)$`)
	// These name ordinary things too (code=US, spaceKey=DEV), so only a long value counts.
	maybeCredentialName = regexp.MustCompile(`^(?:code|sid|session|ticket)$|key$`)
	pagingName          = regexp.MustCompile(`(?:page|next|continuation|skip)token$`)
	nameSeparators      = strings.NewReplacer("_", "", "-", "", ".", "", `\`, "", "[", "", "]", "", "%5b", "", "%5d", "")
)

const longValue = 16

// MaskCredentials masks, in each URL of a text, the values of the parameters that are plainly credentials.
func MaskCredentials(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	return urlInText.ReplaceAllStringFunc(text, func(address string) string { return maskURL(address, false) })
}

// MaskCredentialsInProse is MaskCredentials for the Markdown of a page or a note. There a URL that is
// no link may be an example, such as ?key=color, which must keep its meaning.
func MaskCredentialsInProse(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	var masked strings.Builder
	copied := 0
	for _, match := range urlInText.FindAllStringIndex(text, -1) {
		before, address := text[copied:match[0]], text[match[0]:match[1]]
		isLink := strings.HasSuffix(before, "](") || strings.HasSuffix(before, "<") || strings.Contains(address, "](")
		masked.WriteString(before + maskURL(address, !isLink))
		copied = match[1]
	}
	return masked.String() + text[copied:]
}

// HasCredentials reports whether MaskCredentials would change a text.
func HasCredentials(text string) bool { return MaskCredentials(text) != text }

func maskURL(address string, mayBeExample bool) string {
	var masked strings.Builder
	copied := 0
	for _, match := range parameterName.FindAllStringSubmatchIndex(address, -1) {
		name, start := nameSeparators.Replace(strings.ToLower(address[match[2]:match[3]])), match[1]
		certain := credentialName.MatchString(name) && !pagingName.MatchString(name)
		if start < copied || !certain && !maybeCredentialName.MatchString(name) {
			continue
		}
		if placeholder.MatchString(address[start:]) {
			continue
		}
		nested, inPath := address[start-1] != '=', address[match[0]] == ';'
		value := valueAtStart(address[start:], nested, inPath)
		ordinary := !certain || mayBeExample && !strings.ContainsAny(value, "0123456789")
		if value == "" || variable.MatchString(value) || ordinary && len(value) < longValue {
			continue
		}
		masked.WriteString(address[copied:start] + mask)
		copied = start + len(value)
	}
	return masked.String() + address[copied:]
}

// valueAtStart ends at the next parameter, at a bracket or a quote around the URL, or before a sentence's
// punctuation. It reads no further than that: a page may hold one endless URL.
func valueAtStart(text string, nested, inPath bool) string {
	end, inParentheses := 0, false
	for ; end < len(text); end++ {
		c := text[end]
		nextParameter := c == '&' || c == '#' || inPath && c == '?' || nested && strings.HasPrefix(text[end:], "%26")
		if nextParameter || !inParentheses && strings.IndexByte(")]'`", c) >= 0 {
			break
		}
		if c == '(' || c == ')' {
			inParentheses = c == '('
		}
	}
	return strings.TrimRight(text[:end], `.,;:\`)
}
