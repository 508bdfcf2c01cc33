package adapter

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/evanw/esbuild/pkg/api"
)

const hostNamespace = "forage"

// hostModules are the imports that forage supplies. Node's may also be written with "node:".
var hostModules = map[string]string{
	"@hyav/pi-search": "export const defineProvider = __forage.defineProvider",
	"url":             "export const { URL, URLSearchParams } = globalThis; export default { URL, URLSearchParams }",
	"buffer":          "export const { Buffer } = globalThis; export default { Buffer }",
	"process":         "export const { env } = process; export default process",
	"timers/promises": "export const setTimeout = __forage.sleep",
}

// bundle compiles an adapter and its imports into an async function of the host's contract object.
// It also returns what it read, even on failure, so that a fixed file is noticed.
func bundle(path string) (source string, inputs map[string]stamp, err error) {
	dir := filepath.Dir(path)
	reads := &reads{files: map[string]stamp{path: stampOf(path)}, folders: map[string]stamp{}}
	result := api.Build(api.BuildOptions{
		Stdin: &api.StdinOptions{
			Contents:   "import * as file from " + strconv.Quote("./"+filepath.Base(path)) + "; __forage.adopt(file)",
			ResolveDir: dir,
		},
		AbsWorkingDir: dir,
		Outfile:       path + ".bundle",
		Bundle:        true,
		// A module with every import inlined is a valid function body, top-level await included.
		Format:         api.FormatESModule,
		Banner:         map[string]string{"js": `(async function (__forage) { "use strict";`},
		Footer:         map[string]string{"js": "})"},
		Target:         api.ES2017,
		Supported:      map[string]bool{"top-level-await": true, "bigint": true},
		Platform:       api.PlatformNeutral,
		MainFields:     []string{"module", "main"},
		TsconfigRaw:    "{}",
		Sourcemap:      api.SourceMapInline,
		SourcesContent: api.SourcesContentExclude,
		Plugins:        []api.Plugin{{Name: hostNamespace, Setup: reads.setUp}},
	})
	if len(result.Errors) > 0 {
		// The fix may be a file that does not exist yet.
		maps.Copy(reads.files, reads.folders)
		return "", reads.files, buildError(result.Errors[0])
	}
	return string(result.OutputFiles[0].Contents), reads.files, nil
}

// reads records the files that a build loads and the folders that it looks in.
type reads struct {
	mu             sync.Mutex
	files, folders map[string]stamp
}

func (r *reads) note(into map[string]stamp, path string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	into[path] = stampOf(path)
}

func (r *reads) setUp(build api.PluginBuild) {
	build.OnResolve(api.OnResolveOptions{Filter: "."}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
		if name := strings.TrimPrefix(args.Path, "node:"); hostModules[name] != "" {
			return api.OnResolveResult{Path: name, Namespace: hostNamespace}, nil
		}
		r.note(r.folders, filepath.Dir(filepath.Join(args.ResolveDir, args.Path)))
		r.note(r.folders, filepath.Join(args.ResolveDir, "node_modules"))
		return api.OnResolveResult{}, nil
	})
	build.OnLoad(api.OnLoadOptions{Filter: "."}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
		if args.Namespace == hostNamespace {
			return api.OnLoadResult{Contents: new(hostModules[args.Path])}, nil
		}
		r.note(r.files, args.Path)
		return api.OnLoadResult{}, nil
	})
}

func buildError(message api.Message) error {
	cause := "it does not compile: " + strings.ReplaceAll(message.Text, hostNamespace+":", "")
	if name, unresolved := strings.CutPrefix(message.Text, "Could not resolve "); unresolved {
		cause = "the import " + name +
			" is not supported: adapters run without Node, and can import @hyav/pi-search and their own files"
		if strings.HasPrefix(name, `".`) {
			cause = "the import " + name + " was not found"
		}
	}
	if at := message.Location; at != nil && at.File != "<stdin>" {
		return fmt.Errorf("%s (%s:%d)", cause, at.File, at.Line)
	}
	return errors.New(cause)
}
