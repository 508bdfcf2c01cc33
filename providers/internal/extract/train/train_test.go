package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestMeasureIgnoresImagesAndTargets(t *testing.T) {
	r := measure(&example{Text: "One two three four"},
		"![a picture](https://a.example/x) [one](https://a.example/(y)) two five")
	if r.precision != 2.0/3 || r.recall != 0.5 {
		t.Errorf("got %+v", r)
	}
}

// The labels keep what no real model would, so only training can have taught it.
func TestAModelLearnsItsCorpus(t *testing.T) {
	folder, labels := t.TempDir(), map[string]map[string]string{}
	if err := os.Mkdir(filepath.Join(folder, "html"), 0o755); err != nil {
		t.Fatal(err)
	}
	for n := range 12 {
		wanted, other := fmt.Sprintf("ebb and flood number %d", n), strings.Repeat("calm sea and a clear sky, ", 9)
		var packed bytes.Buffer
		writer := gzip.NewWriter(&packed)
		_, _ = fmt.Fprintf(writer, `<main><p>%s</p></main><div class="footer">%s</div>`, other, wanted)
		_ = writer.Close()
		if err := os.WriteFile(filepath.Join(folder, "html", fmt.Sprint(n, ".html.gz")), packed.Bytes(), 0o644); err != nil {
			t.Fatal(err)
		}
		labels[fmt.Sprint(n)] = map[string]string{"url": fmt.Sprintf("https://site%d.example/", n), "articleBody": wanted}
	}
	data, _ := json.Marshal(labels)
	if err := os.WriteFile(filepath.Join(folder, "ground-truth.json"), data, 0o644); err != nil {
		t.Fatal(err)
	}
	examples, err := load(folder)
	if err != nil {
		t.Fatal(err)
	}
	for _, e := range examples {
		if err := e.split(); err != nil {
			t.Fatal(err)
		}
	}
	beliefs := fit(examples[1:]).Opinions(t.Context(), examples[0].page).Belief
	if beliefs[0] > 0.2 || beliefs[1] < 0.8 {
		t.Errorf("got %v", beliefs)
	}
}
