package codexpane

import (
	"slices"

	"forage/ui/internal/keymap"
	"forage/ui/internal/openpages"
	"forage/ui/internal/widgets"
)

var (
	optionsKey   = keymap.Action("codex.options", "ctrl+t", "options", "ctrl+t")
	queueKey     = keymap.Command("codex.add_to_batch", "add the question to a batch")
	unqueueKey   = keymap.Key("backspace", "take the last back", "backspace")
	earlierKey   = widgets.EarlierKey.Described("earlier questions")
	laterKey     = widgets.LaterKey.Described("later questions")
	leaveBoxKey  = keymap.Key("tab", "leave the box")
	freshnessKey = keymap.Command("codex.freshness", "change the freshness")
	contextKey   = keymap.Command("codex.context_size", "change the context size")
	lookupKey    = keymap.Command("codex.lookups", "lookups: weather, finance, sports or time")
	signInKey    = keymap.Action("codex.sign_in", "ctrl+s", "sign in with Pi", "ctrl+s")
	editKey      = keymap.Action("codex.new_question", "i", "new question", "i", "ctrl+l")
	followKey    = keymap.Action("codex.follow_up", "a", "follow up", "a")
	apartKey     = keymap.Command("codex.new_conversation", "new conversation")
	cancelKey    = keymap.Key("esc", "cancel", "esc")
	backKey      = keymap.Key("esc", "back", "esc", "ctrl+o", "left", "h")

	expandKey = keymap.Key("enter", "expand", "enter", "right", "l")
	sourceKey = keymap.Key("1-9", "check a source", "1", "2", "3", "4", "5", "6", "7", "8", "9")
	againKey  = keymap.Action("codex.ask_again", "r", "ask again", "r")

	findKey  = keymap.Command("codex.find", "find through Codex")
	fetchKey = keymap.Command("codex.open_in_fetch", "open in Fetch")

	doKey       = keymap.Key("enter", "choose", "enter")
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
	case p.options.open:
		return p.optionsKeys()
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
	// The footer has room for a few; asking the next question is always among them.
	follow := followKey.When(p.canFollowUp())
	own = slices.DeleteFunc(slices.Clone(own), func(b keymap.Binding) bool {
		return follow.Enabled() && b.Label() == follow.Label()
	})
	own = slices.Insert(own, min(len(own), 1), follow, editKey)
	if p.Zoomed() {
		own = slices.Insert(own, 0, openpages.ZoomKey.Described("zoom out"))
	}
	return append(own, openpages.ZoomKey.When(p.readsAnswer() && !p.zoomed), optionsKey, apartKey, lookupKey,
		freshnessKey, contextKey)
}

func (p *Pane) boxKeys() []keymap.Binding {
	following, quoting, queued := p.followed() != nil, p.draft.ask.About != nil, len(p.draft.queued) > 0
	return []keymap.Binding{
		p.submitKey(),
		signInKey.When(p.setup.signInErr != nil),
		newConversationKey().When(following),
		backKey.When(quoting),
		cancelKey.When(!quoting && p.Busy()),
		optionsKey,
		unqueueKey.When(!quoting && queued),
		leaveBoxKey.When(!quoting && p.hasContent()),
		earlierKey, laterKey, queueKey, lookupKey, freshnessKey, contextKey,
		apartKey.When(following), apartKey.Described("follow up instead").When(p.canFollowUpInstead()),
	}
}

func (p *Pane) submitKey() keymap.Binding { return widgets.SubmitKey.Described(p.typed().Does("ask")) }

// newConversationKey is the one of editKey's keys that works in the box, where a letter is text.
func newConversationKey() keymap.Binding {
	if editKey.IsRemapped() {
		return apartKey
	}
	return keymap.Key("ctrl+l", apartKey.Does())
}
