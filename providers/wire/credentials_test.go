package wire

import (
	"fmt"
	"strings"
	"testing"
)

func TestMaskCredentials(t *testing.T) {
	checkMasking(t, MaskCredentials,
		"https://a.org/report?X-Amz-Date=2026&X-Amz-Credential=«AKIA%2F2026%2Fs3»&X-Amz-Signature=«abc»#top",
		"HTTPS://a.org/blob?sv=2024&sig=«a+b/c%3D»&AWSAccessKeyId=«AKIA1»",
		"https://a.org/reset?token=«a.b-c_d»",
		"https://a.org/#access_token=«abc»&state=1",
		"https://a.org/a;jsessionid=«1A2B»?apiKey=«abc»&key=«abc»",
		"https://a.org/s/file?rlkey=«0123456789abcdefg»&dl=0",
		"https://a.org/callback?code=«0123456789abcdefg»",
		"https://a.org/login?next=%2Freport%3Fsig%3D«abc»%26page%3D2",
		`See [https://a.org/?api\_key=«a\_b»](https://a.org/?api_key=«a_b»), or http://b.org/?a=1&amp;password=«x».`,
		"https://a.org/?code=US&spaceKey=DEV&monkey=1&pageToken=abc&author=ann&design=2&token=",
		"curl https://a.org/?key=YOUR_API_KEY https://a.org/?token=$TOKEN https://a.org/?token={token} "+
			"https://a.org/?key=[redacted]&a=1",
		"https://a.org/?access_token=«123|abc»&password=«p@$s*(1)x»&pw=«$ecret»&user[token]=«a»&user%5Bpassword%5D=«b»",
		"(https://a.org/?oobCode=«abc»), 'https://a.org/?sign=«abc»' and `https://a.org/?hdnts=«exp=1~hmac=ab»`",
		"for (;token=next();) { a = b ?key=1 : 2 }",
	)
}

func TestExamplesInProseKeepTheirMeaning(t *testing.T) {
	checkMasking(t, MaskCredentialsInProse,
		"Run `curl https://a.org/get?key=color&auth=basic&token=API_KEY`.",
		"It is at https://a.org/?sig=«f00d» or https://a.org/?token=«abcdefghijklmnopq».",
		"[The report](https://a.org/?sig=«abc»), <https://a.org/?sig=«abc»>, "+
			"[https://a.org/?sig=«abc»](https://a.org/?sig=«abc»)",
	)
}

// checkMasking wants each value in «» masked, and all else left.
func checkMasking(t *testing.T, masker func(string) string, texts ...string) {
	for _, text := range texts {
		var plain, want string
		for i, part := range strings.FieldsFunc(text, func(r rune) bool { return r == '«' || r == '»' }) {
			plain += part
			if i%2 == 1 {
				part = mask
			}
			want += part
		}
		if got := masker(plain); got != want || masker(got) != got {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

// A page chooses its own text, so the time must follow the size whatever that is.
func BenchmarkMaskOneLongURL(b *testing.B) {
	for _, parameter := range []string{";key={", ";key=a)", "%3Fsig%3Da'"} {
		for _, count := range []int{5000, 50_000} {
			text := "https://a.org/" + strings.Repeat(parameter, count)
			b.Run(fmt.Sprint(parameter, "/", count), func(b *testing.B) {
				for b.Loop() {
					MaskCredentials(text)
				}
			})
		}
	}
}
