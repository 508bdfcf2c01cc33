package sites

import (
	"bytes"
	"net/url"
	"strings"

	"forage/providers/wire"
)

// isLFSPointer reports the few lines that a repository holds in place of a file in Git LFS.
func isLFSPointer(body []byte) bool {
	const maxPointer = 1024
	return len(body) < maxPointer && bytes.HasPrefix(body, []byte("version https://git-lfs.github.com/spec/v1\n")) &&
		bytes.Contains(body, []byte("\noid sha256:"))
}

// DownloadPastLFS downloads an address. Where GitHub's raw host gives a Git LFS pointer, it gets the file itself.
func DownloadPastLFS(address string, download func(address string) (*wire.Response, error)) (*wire.Response, error) {
	response, err := download(address)
	if err != nil || !isLFSPointer(response.Body) {
		return response, err
	}
	raw, err := url.Parse(address)
	if err != nil || hostOf(raw) != githubRawHost {
		return response, nil
	}
	parts := segmentsOf(raw) // owner, repository, ref and path
	if len(parts) < 4 {
		return response, nil
	}
	// This address on the site redirects to wherever the file is stored.
	return download("https://github.com/" + parts[0] + "/" + parts[1] + "/raw/" + strings.Join(parts[2:], "/"))
}

// lfsFailure is for a file that the API gave as a pointer. Only the site has the file, and it takes no token.
func (r *repository) lfsFailure(c contents) error {
	if !r.private {
		return ErrOrdinaryPage
	}
	return wire.Fail(wire.Unknown, "This file is in Git LFS, and GitHub's API gives only a pointer to it. "+
		"Download it in a browser from %s/raw/%s/%s, then open that copy.", r.web, c.ref, c.path)
}
