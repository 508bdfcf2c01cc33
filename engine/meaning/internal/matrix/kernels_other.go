//go:build !(amd64 || arm64) || purego

package matrix

func choose() (_ kernels, tuned bool) { return plain, false }
