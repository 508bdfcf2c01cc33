package wire

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/url"
)

// networkError gives a network error our own message. Go's would quote the URL, which may hold a key.
func networkError(ctx context.Context, service string, err error) error {
	var (
		failure     *Error
		lookup      *net.DNSError
		operation   *net.OpError
		certificate *tls.CertificateVerificationError
		timeout     net.Error
		limit       TimeLimit
	)
	switch {
	case errors.As(err, &failure):
		return failure
	case errors.As(context.Cause(ctx), &limit):
		return Fail(Timeout, "%s did not answer within the limit of %s. Try again, or use another provider.", service,
			limit.figure())
	case errors.Is(ctx.Err(), context.Canceled):
		return context.Canceled
	case ctx.Err() != nil:
		return Fail(Timeout, "%s did not answer in time. Try again, or use another provider.", service)
	case errors.As(err, &certificate):
		return Fail(Transport, "The certificate of %s is not trusted (%v). Check the address and this machine's clock.",
			service, certificate.Err)
	case errors.As(err, &operation) && operation.Op == "proxyconnect":
		return unreachable("Cannot reach the proxy for %s. Check HTTPS_PROXY and your network connection.", service)
	case errors.As(err, &lookup):
		return unreachable("Cannot find %s. Check your network connection and the address.", lookup.Name)
	// With ctx still live, only connecting and the TLS handshake can time out.
	case errors.As(err, &timeout) && timeout.Timeout():
		return unreachable("Cannot connect to %s within the limit of %s. Check your network connection, or try again later.",
			service, TimeLimit(connectTimeout).figure())
	case operation != nil && operation.Op == "dial":
		return unreachable("Cannot connect to %s (%v). Check your network connection, or try again later.", service,
			rootCause(err))
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), operation != nil:
		return Fail(Transport, "%s dropped the connection. Try again.", service).Retryable(0)
	}
	return Fail(Transport, "The exchange with %s broke down (%.160s). Try again.", service,
		Redact(withoutURL(err).Error())).Retryable(0)
}

// unreachable failures are not marked for a retry: offline, the next fallback or an older copy is worth more.
func unreachable(format string, args ...any) *Error {
	failure := Fail(Transport, format, args...)
	failure.Unreachable = true
	return failure
}

func withoutURL(err error) error {
	if quoted, ok := errors.AsType[*url.Error](err); ok {
		return quoted.Err
	}
	return err
}

func rootCause(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}
