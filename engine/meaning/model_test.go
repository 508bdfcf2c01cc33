package meaning_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"

	"forage/engine/meaning"
	"forage/engine/meaning/meaningtest"
)

// reference is what testdata/reference.py got from the publisher's tokenizer and from onnxruntime, in 32 bits.
type reference struct {
	Text   string
	Tokens []int
	Vector *meaning.Vector
}

func references(t testing.TB) (all []reference) {
	data, err := os.ReadFile("testdata/reference.json")
	if err == nil {
		err = json.Unmarshal(data, &all)
	}
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestTokensAreTheReferenceTokenizers(t *testing.T) {
	model := meaningtest.Model(t)
	for _, want := range references(t) {
		if got := model.Tokens(want.Text); !slices.Equal(got, want.Tokens) {
			t.Errorf("%+q:\n got %v\nwant %v", want.Text, got, want.Tokens)
		}
	}
}

func TestTextCannotSpellTheModelsOwnTokens(t *testing.T) {
	if got := meaningtest.Model(t).Tokens("[CLS] [SEP]"); slices.Min(got) < 999 {
		t.Errorf("got %v", got)
	}
}

func TestVectorsAreOnnxruntimes(t *testing.T) {
	model := meaningtest.Model(t)
	wanted := slices.DeleteFunc(references(t), func(r reference) bool { return r.Vector == nil })
	var texts []string
	for _, want := range wanted {
		texts = append(texts, want.Text)
	}
	got, err := model.Embed(t.Context(), texts, 2)
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range wanted {
		cosine := got[i].Dot(want.Vector)
		t.Logf("%.4f %.40q", cosine, want.Text)
		if !(cosine > 0.99 && cosine < 1.001) {
			t.Errorf("%.40q: the cosine is %v", want.Text, cosine)
		}
	}
	// A text's vector owes nothing to the texts before it.
	if alone, _ := model.Embed(t.Context(), texts[2:3], 1); alone[0] != got[2] {
		t.Error("a text has another vector by itself")
	}
}

func TestEmbeddingCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	vectors, err := meaningtest.Model(t).Embed(ctx, []string{"a text"}, 1)
	if !errors.Is(err, context.Canceled) || vectors[0] != (meaning.Vector{}) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkLoad(b *testing.B) {
	for b.Loop() {
		if _, err := meaning.In(meaningtest.Dir(b)).Model(); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkEmbed also times 8-bit onnxruntime, if FORAGE_TEST_ONNX_DIR names the folder for testdata/reference.py.
func BenchmarkEmbed(b *testing.B) {
	model := meaningtest.Model(b)
	for _, size := range []int{32, 96, 256} {
		text := strings.Repeat("word ", size-2)
		for cores := 1; cores <= 2; cores++ {
			b.Run(fmt.Sprintf("tokens=%d/cores=%d", size, cores), func(b *testing.B) {
				texts := slices.Repeat([]string{text}, 10*cores)
				for b.Loop() {
					if _, err := model.Embed(b.Context(), texts, cores); err != nil {
						b.Fatal(err)
					}
				}
				speed := float64(b.N*len(texts)*size) / b.Elapsed().Seconds()
				b.ReportMetric(speed, "tokens/s")
				if folder := os.Getenv("FORAGE_TEST_ONNX_DIR"); folder != "" {
					theirs := onnxruntimeSpeed(b, folder, cores, text)
					b.ReportMetric(theirs, "onnx-tokens/s")
					b.ReportMetric(speed/theirs, "times-onnx")
				}
			})
		}
	}
}

func onnxruntimeSpeed(b *testing.B, folder string, cores int, text string) float64 {
	out, err := exec.Command("python3", "testdata/reference.py", folder, strconv.Itoa(cores), text).Output()
	if err != nil {
		b.Fatal(err)
	}
	speed, err := strconv.ParseFloat(strings.TrimSpace(string(out)), 64)
	if err != nil {
		b.Fatal(err)
	}
	return speed
}
