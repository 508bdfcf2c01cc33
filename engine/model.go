package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/dustin/go-humanize"

	"forage/engine/meaning"
	"forage/providers/wire"
)

const defaultHub = "https://huggingface.co"

// ModelState says whether the model can be used.
type ModelState string

const (
	ModelInstalled ModelState = "installed"
	ModelAbsent    ModelState = "not installed"
	ModelPartial   ModelState = "partly downloaded"
	ModelUnusable  ModelState = "not usable"
)

// ModelStatus is what there is to say of the model.
type ModelStatus struct {
	State ModelState
	// Detail says what is wrong, or how much has been downloaded.
	Detail string
	// Dir is its folder, as a user would write it.
	Dir string
}

// String is the state with its detail.
func (s ModelStatus) String() string {
	if s.Detail == "" {
		return string(s.State)
	}
	return string(s.State) + ". " + s.Detail
}

// ModelName is the model's name without its publisher's.
func ModelName() string { return path.Base(meaning.Repository) }

// ModelSize is the size of the download, for messages.
func ModelSize() string { return humanize.Bytes(uint64(meaning.Size())) }

// ModelStatus loads the model to find out, which is too slow for a screen to wait for.
func (e *Engine) ModelStatus() ModelStatus {
	folder := e.Model()
	status := ModelStatus{Dir: e.env.ShortPath(folder.Dir())}
	_, err := folder.Model()
	downloaded := folder.Downloaded()
	switch {
	case err == nil:
		status.State = ModelInstalled
	case downloaded > 0:
		status.State = ModelPartial
		status.Detail = fmt.Sprintf("%s of %s is there.", humanize.Bytes(uint64(downloaded)), ModelSize())
	case errors.Is(err, meaning.ErrNotInstalled):
		status.State = ModelAbsent
	default:
		status.State, status.Detail = ModelUnusable, err.Error()
	}
	return status
}

// HasModel reports whether there is a model that can be used. It is as slow as ModelStatus.
func (e *Engine) HasModel() bool { return e.ModelStatus().State == ModelInstalled }

// InstallModel downloads what the model lacks, and reports whether it lacked anything.
// Only a person may ask for it: no tool leads here.
func (e *Engine) InstallModel(ctx context.Context, report func(meaning.Progress)) (changed bool, err error) {
	hub, err := wire.ServiceURL(cmp.Or(e.env.Get("HF_ENDPOINT"), defaultHub))
	if err != nil {
		return false, Invalidf("HF_ENDPOINT: %v", err)
	}
	return e.Model().Install(ctx, hub, report)
}

// RemoveModel deletes the model's files, and says what happened.
func (e *Engine) RemoveModel() (message string, err error) {
	dir := e.env.ShortPath(e.Model().Dir())
	removed, err := e.Model().Remove()
	if !removed {
		return fmt.Sprintf("There is no model in %s, so nothing was removed.", dir), err
	}
	return fmt.Sprintf("Removed the model from %s. Questions are now matched by their words alone.", dir), err
}

// ShouldOfferModel is true the first time that it is asked while there is no usable model, in this run or any other.
func (e *Engine) ShouldOfferModel() bool {
	if e.HasModel() {
		return false
	}
	_ = os.MkdirAll(e.env.DataDir(), 0o700)
	mark, err := os.OpenFile(filepath.Join(e.env.DataDir(), "model-offered"), os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return !errors.Is(err, fs.ErrExist)
	}
	_ = mark.Close()
	return true
}
