// Package modeltest builds models from their text. Only tests import it.
package modeltest

import (
	"testing"

	"github.com/lifesheet/lifesheet/internal/modelfile"
	"github.com/lifesheet/lifesheet/internal/plain"
)

// Plain builds a plain model in any format, or ends the test.
func Plain(t testing.TB, text string) *plain.Model {
	t.Helper()
	d, err := modelfile.ReadPlain("m", text, nil, false)
	if err != nil {
		t.Fatal(err)
	}
	m, err := plain.Build(d)
	if err != nil {
		t.Fatal(err)
	}
	return m
}
