package wire

import (
	"regexp"
	"strings"
)

// mask stands for a credential's value. It leaves the URL a valid one.
const mask = "REDACTED"

// A backslash is allowed in these, for a URL that was escaped as Markdown. An escaped
// separator is for a URL within another's query, as a login page's "next" is.
var (
	urlInText      = regexp.MustCompile(`[hH][tT][tT][pP][sS]?://[^\s<>"]+`)
	parameterName  = regexp.MustCompile(`(?:[?&;#]|%3[fF]|%26)([\w.\\-]+)(?:=|%3[dD])`)
	parameterValue = regexp.MustCompile(`^[\w~+/=%:!,.\\-]*[\w~+/=-]`)
	placeholder    = regexp.MustCompile(`^(?i)your[\\_-]`)

	credentialName = regexp.MustCompile(`^(?:sig|key|pwd|pass|jwt|auth|authorization|hmac|otp)$|` +
		`(?:token|signature|secret|password|passwd|passcode|credentials?|sessionid|sessid|keyid|(?:api|access|auth|app|secret|private)key)$`)
	// These name ordinary things too (code=US, spaceKey=DEV), so only a long value counts.
	maybeCredentialName = regexp.MustCompile(`^(?:code|sid|session|ticket)$|key$`)
	pagingName          = regexp.MustCompile(`(?:page|next|continuation|skip)token$`)
	nameSeparators      = strings.NewReplacer("_", "", "-", "", ".", "", `\`, "")
)

const longValue = 16

// MaskCredentials masks, in each URL of a text, the values of the parameters that are plainly credentials.
func MaskCredentials(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	return urlInText.ReplaceAllStringFunc(text, maskURL)
}

// HasCredentials reports whether MaskCredentials would change a text.
func HasCredentials(text string) bool { return MaskCredentials(text) != text }

func maskURL(address string) string {
	var masked strings.Builder
	copied := 0
	for _, match := range parameterName.FindAllStringSubmatchIndex(address, -1) {
		name, start := strings.ToLower(nameSeparators.Replace(address[match[2]:match[3]])), match[1]
		certain := credentialName.MatchString(name) && !pagingName.MatchString(name)
		if start < copied || !certain && !maybeCredentialName.MatchString(name) {
			continue
		}
		rest := address[start:]
		if nested := address[start-1] != '='; nested {
			rest, _, _ = strings.Cut(rest, "%26")
		}
		value := parameterValue.FindString(rest)
		if value == "" || placeholder.MatchString(value) || !certain && len(value) < longValue {
			continue
		}
		masked.WriteString(address[copied:start] + mask)
		copied = start + len(value)
	}
	return masked.String() + address[copied:]
}
