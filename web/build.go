package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/ascii85"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	esbuild "github.com/evanw/esbuild/pkg/api"

	"github.com/lifesheet/lifesheet/internal/palette"
)

const webPackage = "github.com/lifesheet/lifesheet/web"

// build gives the whole page.
func build(ctx context.Context) (string, error) {
	dir, err := goCommand(ctx, nil, "list", "-f", "{{.Dir}}", webPackage)
	if err != nil {
		return "", err
	}
	root, err := goCommand(ctx, nil, "env", "GOROOT")
	if err != nil {
		return "", err
	}
	src := filepath.Join(dir, "src")
	// The script that runs a Go program must be that of the Go that compiled it.
	worker, err := bundle(filepath.Join(src, "worker.ts"), esbuild.BuildOptions{
		Alias: map[string]string{"go-wasm-exec": filepath.Join(root, "lib", "wasm", "wasm_exec.js")},
	})
	if err != nil {
		return "", err
	}
	script, errScript := bundle(filepath.Join(src, "main.ts"), esbuild.BuildOptions{
		Define: map[string]string{"WORKER_SCRIPT": strconv.QuoteToASCII(worker)},
	})
	style, errStyle := bundle(filepath.Join(src, "style.css"), esbuild.BuildOptions{
		Banner: map[string]string{"css": colors()},
	})
	frame, errFrame := os.ReadFile(filepath.Join(src, "page.html"))
	if err := errors.Join(errScript, errStyle, errFrame); err != nil {
		return "", err
	}
	program, err := compile(ctx)
	return strings.NewReplacer(
		"{{policy}}", policy(script, style), "<!--style-->", "<style>"+style+"</style>",
		"{{program}}", program, "<!--script-->", "<script>"+script+"</script>",
	).Replace(string(frame)), err
}

// policy lets the page run its own script and style, and reach nothing else.
// A worker that is made from a blob is held to it too.
func policy(script, style string) string {
	hash := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	return "default-src 'none'; script-src " + hash(script) + " 'wasm-unsafe-eval'; style-src " + hash(style) +
		"; worker-src blob:; img-src data:; base-uri 'none'; form-action 'none'"
}

// bundle compiles a file with all that it imports. It checks no types; tsc does.
func bundle(entry string, o esbuild.BuildOptions) (string, error) {
	o.EntryPoints, o.Bundle, o.Target = []string{entry}, true, esbuild.ES2022
	o.MinifyWhitespace, o.MinifySyntax = true, true
	result := esbuild.Build(o)
	if len(result.Errors) > 0 {
		return "", errors.New(strings.Join(esbuild.FormatMessages(result.Errors, esbuild.FormatMessagesOptions{}), ""))
	}
	return string(result.OutputFiles[0].Contents), nil
}

// compile gives the worker's Go program as WebAssembly, in gzip and then Ascii85, which is shorter
// than base64. src/engine.ts reads it.
func compile(ctx context.Context) (string, error) {
	dir, err := os.MkdirTemp("", "lifesheet-web")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, "worker.wasm")
	// Little time is spent in these libraries, and without inlining the page is 0.4 MB smaller.
	build := []string{"build", "-trimpath", "-ldflags=-s -w", "-gcflags=github.com/xuri/...=-l", "-gcflags=gonum.org/...=-l", "-o", path, webPackage + "/worker"}
	if _, err := goCommand(ctx, []string{"GOOS=js", "GOARCH=wasm"}, build...); err != nil {
		return "", err
	}
	program, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err = w.Write(program)
	err = errors.Join(err, w.Close())
	text := make([]byte, ascii85.MaxEncodedLen(packed.Len()))
	text = text[:ascii85.Encode(text, packed.Bytes())]
	// A < could end the script's element, and z is short for a group of zeros.
	return strings.NewReplacer("<", "~", "z", "!!!!!").Replace(string(text)), err
}

func goCommand(ctx context.Context, env []string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Env, cmd.Stderr = append(cmd.Environ(), env...), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", args[0], err)
	}
	return strings.TrimSpace(string(out)), nil
}

// colors gives the palette as the style sheet's variables.
func colors() string {
	named := map[string]string{
		"ink": palette.Ink, "paper": palette.Paper, "muted": palette.Muted, "line": palette.Line, "band": palette.Band, "faint": palette.Faint,
		"navy": palette.Navy, "blue": palette.Blue, "green": palette.Green, "amber": palette.Amber, "red": palette.Red, "pink": palette.Pink,
		"pale-blue": palette.PaleBlue, "pale-green": palette.PaleGreen, "pale-red": palette.PaleRed, "pale-yellow": palette.InputFill,
	}
	css := ":root{"
	for _, name := range slices.Sorted(maps.Keys(named)) {
		css += "--" + name + ":#" + named[name] + ";"
	}
	return css + "}"
}
