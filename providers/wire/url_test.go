package wire

import (
	"strings"
	"testing"

	"forage/providers/clean"
)

func TestParseURLReadsWhatPeopleType(t *testing.T) {
	for typed, want := range map[string]string{
		" Example.org/Path ":            "https://example.org/Path",
		"<https://example.org/a>":       "https://example.org/a",
		"\"https://example.org/a\"\r\n": "https://example.org/a",
		"\ufeffHTTP://EXAMPLE.org":      "http://example.org/",
		"example.org:8443/a#b":          "https://example.org:8443/a#b",
		"localhost:3000":                "http://localhost:3000/",
		"[::1]:80/x":                    "http://[::1]:80/x",
		"//example.org/a":               "https://example.org/a",
		"https://bücher.de/ü?q=ü x":     "https://xn--bcher-kva.de/%C3%BC?q=%C3%BC%20x",
		"https://example.org/100%/a%2F": "https://example.org/100%25/a%2F",
		"http://0x7f.1/":                "http://127.0.0.1/",
		"http://１２７。０。０。１/":             "http://127.0.0.1/",
		"https://w.org/wiki/Go_(game)":  "https://w.org/wiki/Go_(game)",
	} {
		if got, err := ParseURL(typed); err != nil || got.String() != want {
			t.Errorf("ParseURL(%q) = %v, %v; want %s", typed, got, err, want)
		}
	}
}

func TestParseURLRefuses(t *testing.T) {
	for typed, want := range map[string]Kind{
		"":                               Schema,
		"two words":                      Schema,
		"https://":                       Schema,
		"https://example.org:port/":      Schema,
		"file:///etc/passwd":             Refused,
		"javascript:alert(1)":            Refused,
		"mailto:a@example.org":           Refused,
		"https://me:hunter2@example.org": Refused,
		"https://example.org/" + strings.Repeat("a", maxURLBytes): Schema,
	} {
		_, err := ParseURL(typed)
		if failure := AsError(err); failure == nil || failure.Kind != want || strings.Contains(failure.Message, "hunter2") {
			t.Errorf("ParseURL(%.40q) = %v, want a %s failure", typed, err, want)
		}
	}
}

func TestLooksLikeURL(t *testing.T) {
	for typed, want := range map[string]bool{
		"https://x": true, "go.dev": true, "<go.dev/doc>": true, "localhost:8080": true, "www.bbc.wales": true,
		"docs.rs/tokio": true,
		"node.js":       false, "os.path": false, "asyncio timeout": false, "go.dev generics": false, "tcp/ip": false,
		"3.14": false, "std::vector": false,
	} {
		if got := LooksLikeURL(typed); got != want {
			t.Errorf("LooksLikeURL(%q) = %v", typed, got)
		}
	}
}

func TestPrivateHost(t *testing.T) {
	for _, host := range strings.Fields(
		`localhost intranet a.LOCALHOST. nas.local db.internal r.home.arpa a.test 127.0.0.1 10.1.2.3 100.64.0.1
		169.254.169.254 172.31.0.1 192.168.1.1 198.18.0.1 224.0.0.1 0.0.0.0 0x7f.1 2130706433 017700000001 127.1 ::1 :: ` +
			`fe80::1%eth0 fd00::1
		::ffff:10.0.0.1 64:ff9b::a00:1 2001:db8::1 2002:7f00:1:: wiki.corp nas.lan a.b.home build.intranet. ` +
			`x.example x.invalid dev`) {
		if !PrivateHost(host) {
			t.Errorf("%s counts as public", host)
		}
	}
	for _, host := range strings.Fields(
		`example.org local.dev 8.8.8.8 172.32.0.1 2606:4700::1111 ::ffff:8.8.8.8 64:ff9b::808:808 1.2.3.com
		a.github.io github.io gov.uk a.co.za nic.za a.gov.np www.ck amazonaws.com ec2.us-east-1.amazonaws.com ` +
			`a.s3.amazonaws.com xn--e1afmkfd.xn--p1ai`) {
		if PrivateHost(host) {
			t.Errorf("%s counts as private", host)
		}
	}
}

func TestAllowedPermits(t *testing.T) {
	allowed := Allowed{"Wiki.corp", "*.lan", "10.1.0.0/16", "[::1]"}
	for _, c := range []struct {
		host, address string
		want          bool
	}{
		{"wiki.corp.", "10.9.9.9", true}, {"nas.lan", "", true}, {"any", "::ffff:10.1.2.3", true}, {"localhost", "::1", true},
		{"evilwiki.corp", "10.9.9.9", false}, {"plan", "10.2.0.1", false}, {"localhost", "127.0.0.1", false},
		{"any", "", false},
	} {
		if got := allowed.Permits(c.host, c.address); got != c.want {
			t.Errorf("Permits(%q, %q) = %v", c.host, c.address, got)
		}
	}
}

func TestServiceURL(t *testing.T) {
	for text, want := range map[string]string{
		" https://gw.example.org/prefix/ ": "https://gw.example.org/prefix",
		"http://10.0.0.5:8888":             "http://10.0.0.5:8888",
		"http://example.org":               "",
		"ftp://localhost":                  "",
	} {
		if got, err := ServiceURL(text); got != want || (err == nil) != (want != "") {
			t.Errorf("ServiceURL(%q) = %q, %v", text, got, err)
		}
	}
}

func FuzzParseURL(f *testing.F) {
	for _, seed := range []string{
		"<a.org/%>", "http://0x7f.1:/", "http://[fe80::1%25en0]/", "a.org?\u202e#\x1b", "http://ａ.org\\@b", "0%80",
		"http://[::1%\xd05en0]", "ȱ" + strings.Repeat("d", 1100),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		u, err := ParseURL(typed)
		if err != nil || len(u.String()) > maxURLBytes {
			return
		}
		if checkURL(u) != nil || strings.ContainsFunc(u.String(), clean.Unsafe) {
			t.Fatalf("ParseURL(%q) let %q through", typed, u)
		}
		if again, err := ParseURL(u.String()); err != nil || again.Host != u.Host {
			t.Fatalf("ParseURL(%q) = %q, which reads back as %v, %v", typed, u, again, err)
		}
	})
}
