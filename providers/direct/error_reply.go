package direct

import (
	"encoding/json"
	"io"
	"mime"
	"net/http"
	"strings"
	"time"

	"forage/providers/clean"
	"forage/providers/wire"
)

const (
	// maxErrorReply is the most characters that are quoted, and maxErrorBody the most bytes read to find them.
	maxErrorReply, maxErrorBody = 2000, 64 << 10
	// errorBodyWait keeps a body that never ends from delaying the failure.
	errorBodyWait = time.Second
)

// errorReply is the body of a site's error if that is short text, or the start of it if JSON. Otherwise it is empty.
func errorReply(response *wire.Response) string {
	defer time.AfterFunc(errorBodyWait, response.Close).Stop()
	body, err := io.ReadAll(io.LimitReader(response, maxErrorBody))
	if err != nil || isChallenge(response) || !strings.HasPrefix(http.DetectContentType(body), "text/plain") {
		return ""
	}
	media, _, _ := mime.ParseMediaType(response.ContentType())
	text := strings.TrimSpace(wire.MaskCredentials(wire.Redact(clean.Text(string(body)))))
	isJSON := strings.HasSuffix(media, "json") || json.Valid(body)
	isShortText := (media == "" || media == "text/plain") && len(text) <= maxErrorReply
	if !isJSON && !isShortText {
		return ""
	}
	return clean.Cut(text, maxErrorReply)
}
