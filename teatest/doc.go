// Package teatest holds the whole-program tests and benchmarks: the app driven by keys, and the
// built binary, against strict fakes on loopback and against the real programs that run here.
package teatest
