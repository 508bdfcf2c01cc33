package wire

import (
	"cmp"
	"sync"
)

// Policy is the address rules for one caller: what it may dial, what it may be given from the
// library, and what a third party may be told. Every request is sent through one.
// The zero Policy reaches public addresses only.
type Policy struct {
	role    role
	allowed Allowed
	// private holds the hosts that proved private while this policy, or a copy of it, was in use.
	private *sync.Map
}

type role int

const (
	agent role = iota
	person
	exempt
)

// AgentPolicy reaches public addresses, and the private ones that the user allowed.
func AgentPolicy(allowed Allowed) Policy {
	return Policy{role: agent, allowed: allowed, private: new(sync.Map)}
}

// PersonPolicy also lets a request start at any private address, though no public page may lead to one.
func PersonPolicy(allowed Allowed) Policy {
	return Policy{role: person, allowed: allowed, private: new(sync.Map)}
}

// Exempt reaches any address. It is for URLs that the user configured, never for one from a page or a model.
func Exempt() Policy { return Policy{role: exempt} }

// FromPublicPage is the policy for an address that a public page chose, not the caller.
func (p Policy) FromPublicPage() Policy {
	if p.role == person {
		p.role = agent
	}
	return p
}

// MayRead reports whether the caller may have a page of host.
func (p Policy) MayRead(host string, audience Audience) bool {
	switch {
	case p.role != agent, audience.IsPublic() && !PrivateHost(host):
		return true
	case audience == LocalFile, audience == Unlocked:
		return false
	case audience == SignedIn:
		return p.allowed.Permits(host, "")
	}
	return p.allowed.Permits(host, cmp.Or(audience.address, host))
}

// MayShare reports whether a third party may be sent a URL of host.
func (p Policy) MayShare(host string) bool {
	if p.private != nil {
		if _, proved := p.private.Load(canonicalHost(host)); proved {
			return false
		}
	}
	return !PrivateHost(host)
}

// Learn records what served a page of host, since a name that looks public can prove private.
func (p Policy) Learn(host string, audience Audience) {
	if p.private != nil && audience.ProvesPrivate() {
		p.private.Store(canonicalHost(host), true)
	}
}
