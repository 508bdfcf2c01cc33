// Command train fits the model that selects a page's content, and prints its cross-validated scores.
//
//	go run ./providers/internal/extract/train [flags] CORPUS...
//
// A corpus is a folder with html/ID.html.gz, and labels.json.gz or ground-truth.json: see docs/evaluation.md.
package main

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"forage/providers/internal/extract"
	"forage/providers/internal/extract/selection"
)

// folds is the number of parts into which the sites are split. Each is read by a model trained on the others.
const folds = 5

func main() {
	output := flag.String("o", "", "train on every page, and write the model to this `file`")
	keep := flag.String("keep", "", "write each fold's model, and each page's Markdown and scores, to this `folder`")
	reuse := flag.Bool("reuse", false,
		"score with the models in the -keep folder, for a change that leaves the features as they are")
	validate := flag.Bool("validate", true, "print the cross-validated scores")
	flag.Parse()
	if err := run(flag.Args(), *output, *keep, *reuse, *validate); err != nil {
		log.Fatal(err)
	}
}

func run(corpora []string, output, keep string, reuse, validate bool) error {
	var examples []*example
	for _, folder := range corpora {
		more, err := load(folder)
		if err != nil {
			return err
		}
		examples = append(examples, more...)
	}
	if len(examples) == 0 {
		return errors.New("name at least one corpus folder; -h lists the flags")
	}
	if !reuse || output != "" {
		for _, e := range examples {
			if err := e.split(); err != nil {
				return err
			}
		}
	}
	usable := slices.DeleteFunc(slices.Clone(examples), func(e *example) bool { return e.page == nil })
	if output != "" {
		if err := save(output, fit(usable)); err != nil {
			return err
		}
	}
	var results []result
	for fold := uint32(0); fold < folds && validate; fold++ {
		log.Printf("fold %d", fold)
		inFold := func(e *example) bool { return e.site%folds == fold }
		model, err := foldModel(slices.DeleteFunc(slices.Clone(usable), inFold), keep, fmt.Sprintf("fold%d.bin", fold), reuse)
		if err != nil {
			return err
		}
		for _, e := range examples {
			if inFold(e) {
				r, err := read(e, model, keep)
				if err != nil {
					return err
				}
				results = append(results, r)
			}
		}
	}
	report(os.Stdout, results)
	return keepScores(keep, results)
}

func foldModel(examples []*example, keep, name string, reuse bool) (*selection.Model, error) {
	if reuse {
		data, err := os.ReadFile(filepath.Join(keep, name))
		if err != nil {
			return nil, err
		}
		return selection.Decode(data)
	}
	model := fit(examples)
	if keep == "" {
		return model, nil
	}
	return model, errors.Join(os.MkdirAll(keep, 0o755), save(filepath.Join(keep, name), model))
}

func save(file string, model *selection.Model) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(model); err != nil {
		return err
	}
	return os.WriteFile(file, data.Bytes(), 0o644)
}

// read scores the Markdown that the product makes of a page. A page that it refuses scores as an empty text.
func read(e *example, model *selection.Model, keep string) (result, error) {
	markup, err := readFile(e.file)
	if err != nil {
		return result{}, err
	}
	document, refusal := extract.Read(context.Background(),
		extract.Source{URL: e.address(), ContentType: "text/html; charset=utf-8", Body: markup, Model: model})
	r := measure(e, document.Text)
	r.noted = len(document.Notes) > 0
	if keep == "" {
		return r, nil
	}
	return r, os.WriteFile(filepath.Join(keep, e.id+".md"),
		fmt.Appendf(nil, "%s\n\n<!-- %v %v -->\n", document.Text, document.Notes, refusal), 0o644)
}

func keepScores(keep string, results []result) error {
	if keep == "" {
		return nil
	}
	var lines strings.Builder
	for _, r := range results {
		fmt.Fprintf(&lines, "%s\t%d\t%s\t%.3f\t%.3f\t%.3f\t%s\n", r.id, r.site%folds, r.Type, r.precision,
			r.recall, r.f1(), r.URL)
	}
	return os.WriteFile(filepath.Join(keep, "scores.tsv"), []byte(lines.String()), 0o644)
}
