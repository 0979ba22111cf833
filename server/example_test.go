package server_test

import (
	"context"
	"fmt"
	"log"
	"net"

	"go.lsp.dev/jsonrpc2"

	"github.com/fixpack/fixpack/server"
)

func ExampleServe() {
	ctx := context.Background()
	editorEnd, serverEnd := net.Pipe()
	go func() {
		if err := server.Serve(ctx, serverEnd, server.Options{}); err != nil {
			log.Print(err)
		}
	}()

	client := jsonrpc2.NewConn(jsonrpc2.NewStream(editorEnd))
	client.Go(ctx, jsonrpc2.MethodNotFoundHandler)
	defer client.Close()

	const document = `{"textDocument": {"uri": "untitled:1", "languageId": "python", "text": "eval(input())\n"}}`
	var report struct {
		Items []struct {
			Code string `json:"code"`
		} `json:"items"`
	}
	if _, err := client.Call(ctx, "initialize", jsonrpc2.RawMessage(`{"capabilities": {"textDocument": {"diagnostic": {}}}}`), nil); err != nil {
		log.Print(err)
	}
	if err := client.Notify(ctx, "textDocument/didOpen", jsonrpc2.RawMessage(document)); err != nil {
		log.Print(err)
	}
	if _, err := client.Call(ctx, "textDocument/diagnostic", jsonrpc2.RawMessage(document), &report); err != nil {
		log.Print(err)
	}
	fmt.Println(report.Items)
	// Output: [{PY-Q203-EVAL-EXEC}]
}
