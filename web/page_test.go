package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	esbuild "github.com/evanw/esbuild/pkg/api"

	"github.com/lifesheet/lifesheet/internal/testkit"
)

var (
	screenshots = flag.String("screenshots", "", "save a picture of every view at three widths in `DIR`")
	// builds holds the page and the command, which all the tests share.
	builds string
)

func TestMain(m *testing.M) {
	var err error
	if builds, err = os.MkdirTemp("", "lifesheet-page"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(builds) }()
	m.Run()
}

func pagePath() string { return filepath.Join(builds, "lifesheet.html") }

func commandPath() string {
	if runtime.GOOS == "windows" {
		return filepath.Join(builds, "lifesheet.exe")
	}
	return filepath.Join(builds, "lifesheet")
}

var (
	buildPage    = sync.OnceValue(func() error { return write(context.Background(), pagePath()) })
	buildCommand = sync.OnceValues(func() (string, error) {
		return goCommand(context.Background(), nil, "build", "-o", commandPath(), "../cmd/lifesheet")
	})
)

// inChromium runs a script of the folder test that opens the page in Chromium.
func inChromium(t testing.TB, script string) string {
	t.Helper()
	return drive(t, script, "CHROMIUM="+testkit.Need(t, "chromium"))
}

// drive runs a script with some more variables in its environment, and gives what it prints.
func drive(t testing.TB, script string, env ...string) string {
	t.Helper()
	node := testkit.Need(t, "node")
	packages := []string{"playwright-core", "axe-core"}
	modules := testkit.NodeModules(t, packages...)
	if err := buildPage(); err != nil {
		t.Fatal(err)
	}
	if _, err := buildCommand(); err != nil {
		t.Fatal(err)
	}
	code, err := bundle(script, esbuild.BuildOptions{Platform: esbuild.PlatformNode, External: packages})
	path := filepath.Join(builds, filepath.Base(script)+".cjs")
	if err == nil {
		err = os.WriteFile(path, []byte(code), 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), node, "--test-reporter=spec", path)
	cmd.Env = append(append(cmd.Environ(), env...), "NODE_PATH="+modules,
		"PAGE="+pagePath(), "LIFESHEET="+commandPath(), "SCREENSHOTS="+*screenshots)
	printed, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, printed)
	}
	return string(printed)
}

func TestInChromium(t *testing.T) {
	scripts, _ := filepath.Glob("test/*.test.ts")
	if len(scripts) == 0 {
		t.Fatal("there are no scripts")
	}
	for _, script := range scripts {
		t.Run(strings.TrimSuffix(filepath.Base(script), ".test.ts"), func(t *testing.T) { t.Log(inChromium(t, script)) })
	}
}

func TestInFirefox(t *testing.T) {
	testkit.Need(t, "geckodriver")
	t.Log(drive(t, "test/engines.ts", "ENGINE=firefox", "FIREFOX="+testkit.Need(t, "firefox-esr")))
}

func TestInWebKit(t *testing.T) {
	testkit.Need(t, "WebKitWebDriver")
	testkit.Need(t, "xvfb-run")
	t.Log(drive(t, "test/engines.ts", "ENGINE=webkit"))
}

func pageSize(t testing.TB) float64 {
	if err := buildPage(); err != nil {
		t.Fatal(err)
	}
	info, err := os.Stat(pagePath())
	if err != nil {
		t.Fatal(err)
	}
	return float64(info.Size()) / 1e6
}

func TestThePageIsAtMost12MB(t *testing.T) {
	if size := pageSize(t); size > 12 {
		t.Errorf("it is %.1f MB", size)
	}
}

func TestTheCommandHoldsNothingOfThePage(t *testing.T) {
	packages, err := goCommand(t.Context(), nil, "list", "-deps", "../cmd/lifesheet")
	if err != nil {
		t.Fatal(err)
	}
	for name := range strings.Lines(packages) {
		if strings.HasPrefix(name, webPackage) || strings.Contains(name, "esbuild") || strings.Contains(name, "app/interactive") {
			t.Errorf("the command imports %s", name)
		}
	}
}

// BenchmarkPage reports the medians that test/bench.ts measures inside the browser.
func BenchmarkPage(b *testing.B) {
	for b.Loop() {
		for line := range strings.Lines(inChromium(b, "test/bench.ts")) {
			var value float64
			var unit string
			if _, err := fmt.Sscanf(line, "metric %g %s", &value, &unit); err == nil {
				b.ReportMetric(value, unit)
			}
		}
	}
	b.ReportMetric(pageSize(b), "MB")
	b.ReportMetric(0, "ns/op")
}
