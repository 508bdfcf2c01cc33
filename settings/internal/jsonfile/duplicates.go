package jsonfile

import (
	"bytes"
	"encoding/json"
	"maps"
)

// mergeDuplicates decodes a valid object, and gives nil for any other value. Two objects under one
// key are merged, where encoding/json would drop the first, and the next save would erase it.
func mergeDuplicates(raw []byte) (object Object, duplicates []string) {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return nil, nil
	}
	object = Object{}
	for decoder.More() {
		token, _ := decoder.Token()
		key := token.(string)
		var value json.RawMessage
		_ = decoder.Decode(&value)
		child, inner := mergeDuplicates(value)
		for _, path := range inner {
			duplicates = append(duplicates, key+"."+path)
		}
		if object[key] != nil {
			duplicates = append(duplicates, key)
			if earlier, err := object.child(key); err == nil && child != nil {
				maps.Copy(earlier, child)
				value, _ = encode(earlier)
			}
		}
		object[key] = value
	}
	return object, duplicates
}
