package codexpane

import (
	"slices"

	"forage/ui/internal/pane"
)

var (
	askKey       = pane.Key("enter", "ask or open", "enter")
	queueKey     = pane.Key("ctrl+n", "add to a batch", "ctrl+n")
	unqueueKey   = pane.Key("backspace", "take the last back", "backspace")
	earlierKey   = pane.Key("↑", "earlier questions", "up")
	laterKey     = pane.Key("↓", "later questions", "down")
	leaveBoxKey  = pane.Key("tab", "leave the box", "tab", "esc")
	freshnessKey = pane.Key("ctrl+r", "freshness", "ctrl+r")
	contextKey   = pane.Key("ctrl+t", "context size", "ctrl+t")
	lookupKey    = pane.Key("ctrl+o", "lookups", "ctrl+o")
	signInKey    = pane.Key("ctrl+s", "sign in with Pi", "ctrl+s")
	editKey      = pane.Key("i", "new question", "i", "ctrl+l")
	cancelKey    = pane.Key("esc", "cancel", "esc")
	backKey      = pane.Key("esc", "back", "esc")

	expandKey = pane.Key("enter", "expand", "enter", "right", "l", " ", "tab")
	sourceKey = pane.Key("1-9", "check a source", "1", "2", "3", "4", "5", "6", "7", "8", "9")
	againKey  = pane.Key("r", "ask again", "r")
	pinKey    = pane.Key("p", "pin", "p", "P")

	findKey    = pane.Key("F", "find through Codex", "F")
	reloadKey  = pane.Key("r", "reload", "r")
	retryKey   = pane.Key("r", "try again", "r")
	fetchKey   = pane.Key("e", "open in Fetch", "e")
	addressKey = pane.Key("y", "copy or open a link", "y", "o")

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
	case p.screen == sourceScreen:
		own = p.source.Keys()
	case p.screen == pageScreen:
		own = p.pages.keys()
	default:
		own = p.thread.keys()
	}
	if p.Typing() {
		return own
	}
	// The footer has room for a few; asking the next question is always among them.
	own = slices.Insert(slices.Clone(own), min(len(own), 2), editKey)
	return append(own, lookupKey, freshnessKey, contextKey)
}

func (p *Pane) boxKeys() []pane.Binding {
	keys := []pane.Binding{askKey}
	if p.setup.signInErr != nil {
		keys = append(keys, signInKey)
	}
	if p.Busy() {
		keys = append(keys, cancelKey)
	}
	if keys = append(keys, queueKey); len(p.queued) > 0 {
		keys = append(keys, unqueueKey)
	}
	if p.hasContent() {
		keys = append(keys, leaveBoxKey)
	}
	return keys
}
