package codex

import (
	"cmp"
	"context"
	"errors"
	"math"
	"net/url"
	"slices"
	"strings"

	"forage/providers/clean"
	"forage/providers/wire"
	"forage/settings"
)

// Model is one entry of the account's model list.
type Model struct {
	Slug, Name string
	hidden     bool
}

// Models lists the models to offer a user, the default first. A process asks for the list once.
func (c *Conn) Models(ctx context.Context) ([]Model, error) {
	models, err := c.allModels(ctx)
	return slices.DeleteFunc(slices.Clone(models), func(model Model) bool { return model.hidden }), err
}

// KnownModel is the model that needs no list: the configured one, else the host's. It may be empty.
func (a Access) KnownModel() string {
	return cmp.Or(a.Config.Model, strings.TrimPrefix(strings.TrimSpace(a.ActiveModel), piProvider+"/"))
}

// Model is the configured model, else the host's active one, else the list's default.
func (c *Conn) Model(ctx context.Context) (string, error) {
	if model := c.access.KnownModel(); model != "" {
		return model, nil
	}
	models, err := c.allModels(ctx)
	if err != nil {
		return "", err
	}
	if len(models) == 0 {
		return "", wire.Fail(wire.Unknown,
			"Codex lists no models for this account and client version %s. Raise or clear %s, or set a model.",
			c.access.Config.ClientVersion, c.access.Config.Where(settings.CodexClientVersion))
	}
	for _, model := range models {
		if !model.hidden {
			return model.Slug, nil
		}
	}
	return models[0].Slug, nil
}

func (c *Conn) modelsURL() string {
	return modelsEndpoint.url(c.access.Config.BaseURL) + "?client_version=" +
		url.QueryEscape(c.access.Config.ClientVersion)
}

func (c *Conn) modelsKey() string { return c.modelsURL() + " " + c.credential().accountID }

func (c *Conn) allModels(ctx context.Context) ([]Model, error) {
	key := c.modelsKey()
	return doShared(ctx, &c.client.flights, key, func(ctx context.Context) ([]Model, error) {
		if known, ok := c.client.models.Load(key); ok {
			return known.([]Model), nil
		}
		models, err := c.fetchModels(ctx)
		if len(models) > 0 {
			c.client.models.Store(key, models)
		}
		return models, err
	})
}

func (c *Conn) fetchModels(ctx context.Context) (models []Model, err error) {
	type entry struct {
		Slug, Visibility string
		Name             string `json:"display_name"`
		Priority         *float64
	}
	var list struct{ Models []entry }
	if err := c.doJSON(ctx, modelsEndpoint, wire.Request{URL: c.modelsURL()}, &list); err != nil {
		return nil, err
	}
	rank := func(e entry) float64 { return *cmp.Or(e.Priority, new(math.Inf(1))) }
	slices.SortStableFunc(list.Models, func(a, b entry) int { return cmp.Compare(rank(a), rank(b)) })
	for _, e := range list.Models {
		if slug := clean.Line(e.Slug); slug != "" {
			models = append(models, Model{
				Slug: slug, Name: cmp.Or(clean.Line(e.Name), slug), hidden: cmp.Or(e.Visibility, "list") != "list",
			})
		}
	}
	return models, nil
}

// explainModelError turns a rejection that the model caused into a failure naming the setting and the choices.
// The list is read only now, since a model may work without being on it.
func (c *Conn) explainModelError(ctx context.Context, model string, err error) error {
	var rejected requestError
	if !errors.As(err, &rejected) {
		return err
	}
	c.client.models.Delete(c.modelsKey()) // the model may have been retired since we asked
	models, _ := c.allModels(ctx)
	var choices []string
	unlisted := len(models) > 0
	for _, other := range models {
		if other.Slug == model {
			unlisted = false
		} else if !other.hidden {
			choices = append(choices, other.Slug)
		}
	}
	if !unlisted && !strings.Contains(strings.ToLower(rejected.words), "model") {
		return rejected.failure
	}
	offer := "another model"
	if len(choices) > 0 {
		offer = "one of " + clean.Cut(strings.Join(choices, ", "), 400)
	}
	return wire.Fail(wire.Schema, "Codex does not accept the model %q.%s Set %s to %s; `forage settings` has a picker.",
		clean.Cut(model, 80), quoteMessage(rejected.words), c.access.Config.Where(settings.CodexModel), offer)
}
