package codexpane

import (
	"slices"

	"forage/ui/internal/keymap"
	"forage/ui/internal/openpages"
	"forage/ui/internal/widgets"
)

var (
	askKey       = widgets.SubmitKey.Described("ask or open")
	queueKey     = keymap.Action("codex.add_to_batch", "ctrl+n", "add to a batch", "ctrl+n")
	unqueueKey   = keymap.Key("backspace", "take the last back", "backspace")
	earlierKey   = widgets.EarlierKey.Described("earlier questions")
	laterKey     = widgets.LaterKey.Described("later questions")
	leaveBoxKey  = keymap.Key("tab", "leave the box")
	freshnessKey = keymap.Action("codex.freshness", "ctrl+r", "freshness", "ctrl+r")
	contextKey   = keymap.Action("codex.context_size", "ctrl+t", "context size", "ctrl+t")
	lookupKey    = keymap.Action("codex.lookups", "ctrl+o", "lookups", "ctrl+o")
	signInKey    = keymap.Action("codex.sign_in", "ctrl+s", "sign in with Pi", "ctrl+s")
	editKey      = keymap.Action("codex.new_question", "i", "new question", "i")
	apartKey     = keymap.Action("codex.new_conversation", "ctrl+l", "new conversation", "ctrl+l")
	cancelKey    = keymap.Key("esc", "cancel", "esc")
	backKey      = keymap.Key("esc", "back", "esc")

	expandKey = keymap.Key("enter", "expand", "enter", "right", "l", " ", "tab")
	sourceKey = keymap.Key("1-9", "check a source", "1", "2", "3", "4", "5", "6", "7", "8", "9")
	againKey  = keymap.Action("codex.ask_again", "r", "ask again", "r")

	findKey  = keymap.Action("codex.find", "F", "find through Codex", "F")
	fetchKey = keymap.Action("codex.open_in_fetch", "e", "open in Fetch", "e")

	lookUpKey   = keymap.Key("enter", "look up", "enter")
	nextRowKey  = keymap.Key("↑/↓", "move", "down", "tab")
	aboveKey    = keymap.Key("shift+tab", "up", "up", "shift+tab")
	chooseKey   = keymap.Key("←/→", "choose", "right", " ")
	unchooseKey = keymap.Key("←", "choose back", "left")
	closeKey    = keymap.Key("esc", "close", "esc", "ctrl+o")
)

func (p *Pane) Keys() []keymap.Binding {
	var own []keymap.Binding
	switch {
	case p.form.open:
		return []keymap.Binding{lookUpKey, nextRowKey, chooseKey, closeKey}
	case p.box.Focused():
		return p.boxKeys()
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

func (p *Pane) boxKeys() []keymap.Binding {
	following, quoting, queued := p.followed() != nil, p.draft.ask.About != nil, len(p.draft.queued) > 0
	return []keymap.Binding{
		askKey,
		signInKey.When(p.setup.signInErr != nil),
		apartKey.When(following),
		apartKey.Described("follow up instead").When(!following && !queued && p.continuable() != nil),
		backKey.When(quoting),
		cancelKey.When(!quoting && p.Busy()),
		queueKey,
		unqueueKey.When(!quoting && queued),
		leaveBoxKey.When(!quoting && p.hasContent()),
		lookupKey, freshnessKey, contextKey, earlierKey, laterKey,
	}
}
