package wire

import "context"

// Guard keeps a request for a page away from private addresses, on every redirect.
//
// Deprecated: use AgentPolicy or PersonPolicy.
type Guard struct {
	// Person lets the request start at a private address, though no public page may lead to one.
	Person  bool
	Allowed Allowed
	// OnPrivate, if set, is called on learning that the host is on a private network.
	OnPrivate func()
}

// Policy gives the same rules as g. A nil Guard is Exempt.
func (g *Guard) Policy() Policy {
	if g == nil {
		return Exempt()
	}
	policy := AgentPolicy(g.Allowed)
	if g.Person {
		policy = PersonPolicy(g.Allowed)
	}
	policy.onPrivate = g.OnPrivate
	return policy
}

// Do is Policy.Do under the request's Guard.
//
// Deprecated: use Policy.Do, which cannot be left without a policy.
func Do(ctx context.Context, request Request) (*Response, error) {
	return request.Guard.Policy().Do(ctx, request)
}

// Open is Policy.Open under the request's Guard.
//
// Deprecated: use Policy.Open, which cannot be left without a policy.
func Open(ctx context.Context, request Request) (*Response, error) {
	return request.Guard.Policy().Open(ctx, request)
}
