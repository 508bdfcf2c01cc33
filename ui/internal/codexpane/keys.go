package codexpane

import (
	"slices"

	"forage/ui/internal/openpages"
	"forage/ui/internal/pane"
)

var (
	askKey       = pane.SubmitKey.Described("ask or open")
	queueKey     = pane.Action("codex.add_to_batch", "ctrl+n", "add to a batch", "ctrl+n")
	unqueueKey   = pane.Key("backspace", "take the last back", "backspace")
	earlierKey   = pane.EarlierKey.Described("earlier questions")
	laterKey     = pane.LaterKey.Described("later questions")
	leaveBoxKey  = pane.Key("tab", "leave the box")
	freshnessKey = pane.Action("codex.freshness", "ctrl+r", "freshness", "ctrl+r")
	contextKey   = pane.Action("codex.context_size", "ctrl+t", "context size", "ctrl+t")
	lookupKey    = pane.Action("codex.lookups", "ctrl+o", "lookups", "ctrl+o")
	signInKey    = pane.Action("codex.sign_in", "ctrl+s", "sign in with Pi", "ctrl+s")
	editKey      = pane.Action("codex.new_question", "i", "new question", "i")
	apartKey     = pane.Action("codex.new_conversation", "ctrl+l", "new conversation", "ctrl+l")
	cancelKey    = pane.Key("esc", "cancel", "esc")
	backKey      = pane.Key("esc", "back", "esc")

	expandKey = pane.Key("enter", "expand", "enter", "right", "l", " ", "tab")
	sourceKey = pane.Key("1-9", "check a source", "1", "2", "3", "4", "5", "6", "7", "8", "9")
	againKey  = pane.Action("codex.ask_again", "r", "ask again", "r")

	findKey  = pane.Action("codex.find", "F", "find through Codex", "F")
	fetchKey = pane.Action("codex.open_in_fetch", "e", "open in Fetch", "e")

	lookUpKey   = pane.Key("enter", "look up", "enter")
	nextRowKey  = pane.Key("↑/↓", "move", "down", "tab")
	aboveKey    = pane.Key("shift+tab", "up", "up", "shift+tab")
	chooseKey   = pane.Key("←/→", "choose", "right", " ")
	unchooseKey = pane.Key("←", "choose back", "left")
	closeKey    = pane.Key("esc", "close", "esc", "ctrl+o")
)

// Keys implements pane.Pane.
func (p *Pane) Keys() []pane.Binding {
	var own []pane.Binding
	switch {
	case p.form.open:
		return []pane.Binding{lookUpKey, nextRowKey, chooseKey, closeKey}
	case p.box.Focused():
		return slices.Concat(p.boxKeys(), []pane.Binding{lookupKey, freshnessKey, contextKey, earlierKey, laterKey})
	case p.browsing:
		own = p.window.Keys()
	default:
		own = p.thread.keys()
	}
	if p.Typing() {
		return own
	}
	ask := editKey
	if p.followed() != nil {
		ask = ask.Described("follow up")
	}
	// The footer has room for a few; asking the next question is always among them.
	own = slices.Insert(slices.Clone(own), min(len(own), 2), ask)
	if p.Zoomed() {
		own = slices.Insert(own, 0, openpages.ZoomKey.Described("zoom out"))
	}
	return append(own, openpages.ZoomKey.When(p.readsAnswer() && !p.zoomed), apartKey, lookupKey, freshnessKey, contextKey)
}

func (p *Pane) boxKeys() []pane.Binding {
	keys := []pane.Binding{askKey}
	if p.setup.signInErr != nil {
		keys = append(keys, signInKey)
	}
	if p.followed() != nil {
		keys = append(keys, apartKey)
	} else if p.continuable() != nil && len(p.draft.queued) == 0 {
		keys = append(keys, apartKey.Described("follow up instead"))
	}
	if p.draft.ask.About != nil {
		return append(keys, backKey, queueKey)
	}
	if p.Busy() {
		keys = append(keys, cancelKey)
	}
	if keys = append(keys, queueKey); len(p.draft.queued) > 0 {
		keys = append(keys, unqueueKey)
	}
	if p.hasContent() {
		keys = append(keys, leaveBoxKey)
	}
	return keys
}
