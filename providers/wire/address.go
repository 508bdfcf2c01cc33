package wire

import (
	"encoding/binary"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/publicsuffix"
)

var (
	reservedRanges = prefixes("0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 " +
		"192.0.2.0/24 192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/4 240.0.0.0/4 " +
		"2001::/23 2001:db8::/32 2002::/16 3fff::/20")
	globalIPv6 = netip.MustParsePrefix("2000::/3")
	nat64      = netip.MustParsePrefix("64:ff9b::/96")
	// Some proxies answer every name with an address from this range, public sites included.
	fakeIPRange = netip.MustParsePrefix("198.18.0.0/15")
)

func prefixes(list string) (parsed []netip.Prefix) {
	for text := range strings.FieldsSeq(list) {
		parsed = append(parsed, netip.MustParsePrefix(text))
	}
	return parsed
}

func privateAddress(address netip.Addr) bool {
	address = address.Unmap().WithZone("")
	if nat64.Contains(address) {
		// An IPv6-only network reaches IPv4 sites this way; the last four bytes decide.
		address = netip.AddrFrom4([4]byte(address.AsSlice()[12:]))
	}
	if address.Is6() && !globalIPv6.Contains(address) {
		return true
	}
	return slices.ContainsFunc(reservedRanges, func(p netip.Prefix) bool { return p.Contains(address) })
}

// PrivateHost reports, without a look-up, whether host is a private address or a name under no public suffix.
func PrivateHost(host string) bool {
	host = canonicalHost(host)
	if address, ok := hostAddress(host); ok {
		return privateAddress(address)
	}
	// For a name that it does not list, the list gives the last label and says that it is not ICANN's.
	suffix, icann := publicsuffix.PublicSuffix(host)
	listed := icann || strings.Contains(suffix, ".")
	return !listed || !strings.Contains(host, ".") || strings.HasSuffix("."+host, ".home.arpa")
}

func canonicalHost(host string) string { return strings.TrimRight(strings.ToLower(host), ".") }

// hostAddress reads an IP address, also in the short, octal and hex forms (0x7f.1) that browsers accept.
func hostAddress(host string) (netip.Addr, bool) {
	if address, err := netip.ParseAddr(host); err == nil {
		return address, true
	}
	parts := strings.Split(host, ".")
	if len(parts) > 4 {
		return netip.Addr{}, false
	}
	var value uint32
	for i, part := range parts {
		bits, shift := 8, 24-8*i
		if i == len(parts)-1 {
			bits, shift = 32-8*i, 0
		}
		number, err := strconv.ParseUint(part, 0, bits)
		if err != nil {
			return netip.Addr{}, false
		}
		value |= uint32(number) << shift
	}
	return netip.AddrFrom4([4]byte(binary.BigEndian.AppendUint32(nil, value))), true
}

// Allowed lists the host names, addresses and CIDR ranges that may be reached though private.
// A name may start with "*." to cover its subdomains.
type Allowed []string

// Permits reports whether an entry covers host, or the address (which may be empty) that it resolved to.
func (a Allowed) Permits(host, address string) bool {
	host = canonicalHost(host)
	ip, _ := netip.ParseAddr(address)
	ip = ip.Unmap().WithZone("")
	return slices.ContainsFunc(a, func(entry string) bool {
		entry = canonicalHost(entry)
		if prefix, err := netip.ParsePrefix(entry); err == nil {
			return prefix.Contains(ip)
		}
		if single, err := netip.ParseAddr(strings.Trim(entry, "[]")); err == nil {
			return single.Unmap() == ip
		}
		return entry == host || strings.HasPrefix(entry, "*.") && strings.HasSuffix(host, entry[1:])
	})
}
