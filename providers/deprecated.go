package providers

import "forage/providers/wire"

// policy serves the callers that give a Guard in place of a Policy, or neither.
func (t Target) policy() wire.Policy {
	switch {
	case !t.Policy.IsZero():
		return t.Policy
	case t.Guard != nil:
		return t.Guard.Policy()
	}
	return wire.PersonPolicy(nil)
}
