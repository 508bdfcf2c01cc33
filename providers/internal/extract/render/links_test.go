package render

import (
	"math/rand/v2"
	"net/url"
	"testing"
)

func TestEveryPathResolvesAsTheURLPackageHasIt(t *testing.T) {
	random, pieces := rand.New(rand.NewPCG(1, 2)), []string{"a", "B_1", "-", "/", "/", ".", "..", ".md"}
	for _, address := range []string{"https://a.example", "http://a.example:81/x%20y/z?q=1", "https://a.example/x//y/"} {
		base, _ := url.Parse(address)
		for range 2000 {
			reference := ""
			for range 1 + random.IntN(5) {
				reference += pieces[random.IntN(len(pieces))]
			}
			if want, err := base.Parse(reference); err == nil && NewLinks(base, base).Resolve(reference) != want.String() {
				t.Fatalf("%s from %s is %s, not %s", reference, address, NewLinks(base, base).Resolve(reference), want)
			}
		}
	}
}
