// Package jsonfile reads and updates settings files that hold one JSON object.
package jsonfile

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/rogpeppe/go-internal/robustio"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"forage/settings/atomicfile"
)

const lockWait = 30 * time.Second

// Object is a file's content. Values stay raw, so those we do not know survive a save exactly.
type Object map[string]json.RawMessage

// Read loads a file. A missing one gives nil, and a blank one an empty Object.
func Read(path string) (Object, error) {
	object, _, err := ReadWithDuplicates(path)
	return object, err
}

// ReadWithDuplicates is Read, and also gives the dotted path of each key that is written twice.
func ReadWithDuplicates(path string) (_ Object, duplicates []string, _ error) {
	raw, err := robustio.ReadFile(path) // on Windows, a save by another process can be in the way
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	}
	if err == nil {
		raw, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	}
	if err != nil {
		return nil, nil, fmt.Errorf("Cannot read %s: %w. Check the file and its permissions.", path, cause(err))
	}
	object := Object{}
	if len(bytes.TrimSpace(raw)) == 0 {
		return object, nil, nil
	}
	var syntax *json.SyntaxError
	if err := json.Unmarshal(raw, &object); errors.As(err, &syntax) {
		line, fault := describe(raw, syntax)
		return nil, nil, fmt.Errorf("%s, line %d: %s. Mend the file; forage has left it as it is.", path, line, fault)
	} else if err != nil || object == nil {
		return nil, nil, fmt.Errorf("%s must hold one JSON object, in { and }. Mend the file; forage has left it as it is.",
			path)
	}
	object, duplicates = mergeDuplicates(raw)
	return object, duplicates, nil
}

// describe names common syntax mistakes. It quotes none of the file, which may hold keys.
func describe(raw []byte, syntax *json.SyntaxError) (line int, fault string) {
	at := min(max(int(syntax.Offset)-1, 0), len(raw)-1)
	before := bytes.TrimRight(raw[:at], " \t\r\n")
	switch found := raw[at]; {
	case strings.Contains(syntax.Error(), "unexpected end"):
		fault = "the JSON ends too soon (a closing bracket or quote is missing)"
	case (found == '}' || found == ']') && bytes.HasSuffix(before, []byte(",")):
		at, fault = len(before)-1, "a trailing comma, which JSON does not allow"
	case strings.Contains(syntax.Error(), "in string"):
		fault = "a string is not closed, or holds a backslash or control character that needs escaping"
	case found == '/' || found == '#':
		fault = "a comment, which JSON does not allow"
	case found == '\'' || bytes.HasPrefix(raw[at:], []byte("“")):
		fault = `the wrong kind of quote (JSON needs plain " quotes)`
	case found == '"' && strings.Contains(syntax.Error(), "after"):
		fault = "a comma or colon is missing"
	default:
		fault = "not valid JSON (" + syntax.Error() + ")"
	}
	return bytes.Count(raw[:at], []byte("\n")) + 1, fault
}

// Get returns the value at a path of keys, or nil. It fails if a step on the way is not an object.
func (o Object) Get(path ...string) (json.RawMessage, error) {
	if len(path) == 1 {
		return o[path[0]], nil
	}
	child, err := o.child(path[0])
	if err != nil {
		return nil, err
	}
	return child.Get(path[1:]...)
}

// Set puts value at a path of keys. Nil deletes the key, and any object that this leaves empty.
func (o Object) Set(value any, path ...string) error {
	if len(path) > 1 {
		child, err := o.child(path[0])
		if err != nil {
			return err
		}
		if err := child.Set(value, path[1:]...); err != nil {
			return err
		}
		value = child
		if len(child) == 0 {
			value = nil
		}
	}
	if value == nil {
		delete(o, path[0])
		return nil
	}
	raw, err := encode(value)
	o[path[0]] = raw
	return err
}

func (o Object) child(key string) (Object, error) {
	var child Object
	if raw := o[key]; raw != nil && json.Unmarshal(raw, &child) != nil {
		return nil, fmt.Errorf("%q must be an object", key)
	}
	if child == nil {
		child = Object{}
	}
	return child, nil
}

func encode(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(value)
	return bytes.TrimSpace(out.Bytes()), err
}

// Update reads the file, applies change and replaces the file atomically, all under the lock.
// The result is private to the user from its first byte. If reading or change fails, nothing is written.
func Update(path, lockPath string, change func(Object) error) error {
	unlock, err := lock(lockPath)
	if err != nil {
		return saveError(path, err)
	}
	defer unlock()
	object, err := Read(path)
	if err != nil {
		return err
	}
	if object == nil {
		object = Object{}
	}
	if err := change(object); err != nil {
		return err
	}
	return saveError(path, write(path, object))
}

func lock(path string) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	file := flock.New(path)
	if _, err := file.TryLockContext(ctx, 5*time.Millisecond); err != nil {
		if ctx.Err() != nil {
			return nil, errors.New("another forage holds the settings lock")
		}
		return nil, err
	}
	return func() { _ = file.Unlock() }, nil
}

func write(path string, object Object) error {
	content, err := encode(object)
	if err != nil {
		return err
	}
	path = atomicfile.Target(path) // dotfile managers link these files
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// One fixed name, safe under the lock: what a killed save left there, keys included, goes with the next.
	draft := path + ".saving"
	_ = os.Remove(draft)
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	return atomicfile.WriteThrough(file, path, bytes.NewReader(append(content, '\n')))
}

func saveError(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("Cannot save %s: %w. Check the folder's permissions and free space, then try again.",
		path, cause(err))
}

func cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
