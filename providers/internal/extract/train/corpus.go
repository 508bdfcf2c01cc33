package main

import (
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"io"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"forage/providers/internal/extract/blocks"
	"forage/providers/internal/extract/normalise"
)

// newsType is the type given to the pages of the article benchmark, which has its own measure.
const newsType = "news"

// example is one labelled page.
type example struct {
	id, file string
	URL      string `json:"url"`
	Type     string `json:"type"`
	Text     string `json:"text"`
	Article  string `json:"articleBody"`
	// site is a hash of the registered domain. All the pages of a site are in one fold.
	site uint32

	page *blocks.Body
	// share is how much of each block the label has, and weight how much the block counts.
	share, weight []float32
}

// load reads the labels of a folder in the layout of either benchmark.
func load(folder string) (examples []*example, err error) {
	data, err := readFile(filepath.Join(folder, "labels.json.gz"))
	if os.IsNotExist(err) {
		data, err = readFile(filepath.Join(folder, "ground-truth.json"))
	}
	if err != nil {
		return nil, fmt.Errorf("%s needs labels.json.gz or ground-truth.json: %w", folder, err)
	}
	var byID map[string]*example
	if err := json.Unmarshal(data, &byID); err != nil {
		return nil, fmt.Errorf("the labels in %s: %w", folder, err)
	}
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		e := byID[id]
		e.id, e.file, e.site = id, filepath.Join(folder, "html", id+".html.gz"), siteOf(e.URL)
		if e.Type == "" {
			e.Type, e.Text = newsType, e.Article
		}
		examples = append(examples, e)
	}
	return examples, nil
}

func siteOf(address string) uint32 {
	if parsed, err := url.Parse(address); err == nil {
		address = parsed.Hostname()
	}
	if domain, err := publicsuffix.EffectiveTLDPlusOne(address); err == nil {
		address = domain
	}
	hash := fnv.New32a()
	_, _ = io.WriteString(hash, address)
	return hash.Sum32() >> 4
}

func readFile(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if !strings.HasSuffix(name, ".gz") {
		return io.ReadAll(file)
	}
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	return io.ReadAll(unpacked)
}

// address is where the page is said to be. It is not the real one, so that no score can depend on it.
func (e *example) address() *url.URL {
	return &url.URL{Scheme: "http", Host: "corpus.invalid", Path: "/" + e.id}
}

// split cuts the page into labelled blocks, and lets go of its tree.
func (e *example) split() error {
	markup, err := readFile(e.file)
	if err != nil {
		return err
	}
	source, err := normalise.Parse(context.Background(), string(markup), e.address(), normalise.Options{})
	if err != nil {
		return nil // it will score as an empty text
	}
	e.page, _ = blocks.Split(context.Background(), source)
	for i := range e.page.Blocks {
		e.page.Blocks[i].First, e.page.Blocks[i].Last = nil, nil
	}
	for i := range e.page.Boxes {
		e.page.Boxes[i].Node = nil
	}
	e.label()
	return nil
}
