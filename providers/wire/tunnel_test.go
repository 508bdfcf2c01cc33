package wire

import (
	"net/http"
	"net/url"
	"slices"
	"testing"
)

func TestATunnelKeepsTheRulesAndTheProxy(t *testing.T) {
	dialled := stubNetwork(t, map[string]string{"pub.org": "93.184.216.34", "wiki.org": "10.0.0.7"})
	connect := func(policy Policy, hostPort string) string {
		conn, audience, err := policy.Tunnel(t.Context(), hostPort)
		if err != nil {
			return string(AsError(err).Kind)
		}
		conn.Close()
		return audience.String()
	}
	var got []string
	for _, via := range []*url.URL{nil, {Scheme: "http", Host: "10.9.9.9:3128"}} {
		proxyFor = http.ProxyURL(via)
		got = append(got, connect(AgentPolicy(nil), "pub.org:443"), connect(AgentPolicy(nil), "wiki.org:443"),
			connect(PersonPolicy(nil), "wiki.org:443"))
	}
	if !slices.Equal(got, []string{"", "refused", "10.0.0.7", "", "refused", "10.0.0.7"}) ||
		!slices.Equal(dialled(), []string{"93.184.216.34:443", "10.0.0.7:443", "10.9.9.9:3128", "10.9.9.9:3128"}) {
		t.Errorf("got %q, dialled %v", got, dialled())
	}
}
