package picture

import (
	"bytes"
	"encoding/xml"
	"io"
)

// IsSVG reports XML whose root is an svg element.
func IsSVG(file []byte) bool {
	const longestProlog = 16 << 10
	decoder := xml.NewDecoder(bytes.NewReader(file[:min(len(file), longestProlog)]))
	decoder.Strict = false
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	for {
		token, err := decoder.RawToken()
		if err != nil {
			return false
		}
		if root, isElement := token.(xml.StartElement); isElement {
			return root.Name.Local == "svg"
		}
	}
}
