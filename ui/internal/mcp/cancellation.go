package mcp

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// cancellingTransport drops the reply to a call that the client cancelled, as the protocol asks.
// The SDK sends one, and clients report it as an answer to an unknown request.
type cancellingTransport struct{ sdk.Transport }

func (t cancellingTransport) Connect(ctx context.Context) (sdk.Connection, error) {
	connection, err := t.Transport.Connect(ctx)
	return &cancellingConnection{Connection: connection}, err
}

type cancellingConnection struct {
	sdk.Connection
	// awaited holds the ids of the calls that still want a reply.
	awaited sync.Map
}

func (c *cancellingConnection) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	request, _ := message.(*jsonrpc.Request)
	switch {
	case request == nil:
	case request.IsCall():
		c.awaited.Store(request.ID, true)
	case request.Method == "notifications/cancelled":
		var params sdk.CancelledParams
		if json.Unmarshal(request.Params, &params) == nil {
			id, _ := jsonrpc.MakeID(params.RequestID)
			c.awaited.Delete(id)
		}
	}
	return message, err
}

func (c *cancellingConnection) Write(ctx context.Context, message jsonrpc.Message) error {
	if response, ok := message.(*jsonrpc.Response); ok && response.ID.IsValid() {
		if _, awaited := c.awaited.LoadAndDelete(response.ID); !awaited {
			return nil
		}
	}
	return c.Connection.Write(ctx, message)
}
