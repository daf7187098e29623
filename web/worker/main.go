//go:build js && wasm

// Worker is the program behind the page. It passes each job from
// src/worker.ts to package interactive, and the reply back.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"runtime/debug"
	"syscall/js"
	"time"

	"github.com/lifesheet/lifesheet/internal/app/interactive"
)

// slice is how long a run goes on before the page may give it other choices.
const slice = 250 * time.Millisecond

func main() {
	// With one thread, the program waits for each collection of garbage.
	debug.SetGCPercent(300)
	debug.SetMemoryLimit(2 << 30)
	var session interactive.Session
	js.Global().Set("lifesheet", js.FuncOf(func(_ js.Value, args []js.Value) any {
		job, request, host := args[0].String(), args[1].String(), hostOf(args[2])
		reply, err := json.Marshal(session.Do(context.Background(), job, []byte(request), host))
		if err != nil {
			reply, _ = json.Marshal(interactive.Reply{Failure: &interactive.Failure{Message: "cannot show the result: " + err.Error()}})
		}
		return string(reply)
	}))
	select {}
}

// hostOf takes a Host of src/worker.ts.
func hostOf(host js.Value) interactive.Host {
	began := time.Now()
	reported := began
	h := interactive.Host{
		Terms:  terms,
		TimeUp: func() bool { return time.Since(began) > slice },
		Progress: func(label string, done, total int) {
			if time.Since(reported) > 100*time.Millisecond {
				reported = time.Now()
				host.Call("progress", label, done, total)
			}
		},
		Deliver: func(name string, data []byte) {
			bytes := js.Global().Get("Uint8Array").New(len(data))
			js.CopyBytesToJS(bytes, data)
			host.Call("deliver", name, bytes)
		},
	}
	for i := range host.Get("files").Length() {
		f := host.Get("files").Index(i)
		h.Files = append(h.Files, interactive.File{Name: f.Get("name").String(), Size: int64(f.Get("size").Float()),
			Data: contents{f.Get("bytes")}})
	}
	return h
}

type contents struct{ bytes js.Value }

func (c contents) ReadAt(p []byte, offset int64) (int, error) {
	if c.bytes.IsUndefined() {
		return 0, errors.New("the browser could not read it, or it is over 512 MB; choose it again, or bring its parts")
	}
	n := js.CopyBytesToGo(p, c.bytes.Call("subarray", offset))
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}
