package wire

import (
	"database/sql/driver"
	"net/netip"
)

// Audience says who may see a page, which follows from where it came from. The zero value is anyone.
type Audience struct {
	kind audienceKind
	// address is the private address or host that served the page.
	address string
}

// The kinds go from the widest to the narrowest.
type audienceKind uint8

const (
	anyone audienceKind = iota
	privateNetwork
	signedIn
	localFile
	unlocked
)

var (
	// SignedIn is the audience of a page that only the user's own token opens.
	SignedIn = Audience{kind: signedIn}
	// LocalFile is that of a file on this machine. No setting opens it to an agent.
	LocalFile = Audience{kind: localFile}
	// Unlocked is that of a document that a password opened. Nothing of it is stored.
	Unlocked = Audience{kind: unlocked}
)

// Behind is the audience of a page that a private address served.
func Behind(address string) Audience { return Audience{privateNetwork, address} }

// IsPublic reports a page that anyone may see.
func (a Audience) IsPublic() bool { return a.kind == anyone }

// ProvesPrivate is false also for an address in a proxy's fake-IP range, which any site may have.
func (a Audience) ProvesPrivate() bool {
	if a.kind != privateNetwork {
		return !a.IsPublic()
	}
	ip, err := netip.ParseAddr(a.address)
	return err == nil && privateAddress(ip) && !fakeIPRange.Contains(ip.Unmap())
}

// And is the audience of a text that draws on two others: the narrower of theirs.
func (a Audience) And(other Audience) Audience {
	if other.kind > a.kind {
		return other
	}
	return a
}

const signedInText, localFileText = "signed-in", "file"

// String is the form in which it is stored: nothing, an address, "signed-in" or "file".
func (a Audience) String() string {
	switch a.kind {
	case signedIn:
		return signedInText
	case localFile, unlocked:
		return localFileText
	}
	return a.address
}

// MarshalText implements encoding.TextMarshaler.
func (a Audience) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (a *Audience) UnmarshalText(text []byte) error { return a.Scan(string(text)) }

// Value implements driver.Valuer.
func (a Audience) Value() (driver.Value, error) { return a.String(), nil }

// Scan implements sql.Scanner.
func (a *Audience) Scan(value any) error {
	switch text, _ := value.(string); text {
	case "":
		*a = Audience{}
	case signedInText:
		*a = SignedIn
	case localFileText:
		*a = LocalFile
	default:
		*a = Behind(text)
	}
	return nil
}
