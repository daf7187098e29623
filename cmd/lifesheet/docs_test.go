package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var fenced = regexp.MustCompile("(?ms)^```([\\w.]*)\n(.*?)^```$")

var shellWord = regexp.MustCompile(`"[^"]*"|\S+`)

// follow runs a command line from a document, and gives what it printed. Only
// compare may end with status 1.
func follow(t *testing.T, dir, line string) string {
	t.Helper()
	line, _, _ = strings.Cut(line, " #")
	var words []string
	for _, word := range shellWord.FindAllString(line, -1) {
		words = append(words, strings.Trim(word, `"`))
	}
	cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil && (words[1] != "compare" || cmd.ProcessState.ExitCode() != 1) {
		t.Errorf("%s: %v\n%s", line, err, out)
	}
	return string(out)
}

// In a lesson, an sh block holds commands, a text block holds lines that the
// commands before it print, and a block named like a file holds that file.
func TestLessons(t *testing.T) {
	lessons, _ := filepath.Glob("../../examples/lessons/*.md")
	if len(lessons) < 3 {
		t.Fatalf("found only %q", lessons)
	}
	for _, lesson := range append(lessons, "../../docs/loops.md", "../../docs/scenarios.md") {
		dir, printed := t.TempDir(), ""
		for _, block := range fenced.FindAllStringSubmatch(string(must(os.ReadFile(lesson))), -1) {
			kind, lines := block[1], strings.Split(strings.TrimSpace(block[2]), "\n")
			switch kind {
			case "sh":
				printed = ""
				for _, line := range lines {
					printed += follow(t, dir, line)
				}
			case "text":
				for _, line := range lines {
					if !strings.Contains(printed, line) {
						t.Errorf("%s shows %q, but the command prints:\n%s", lesson, line, printed)
					}
				}
			default:
				if err := os.WriteFile(filepath.Join(dir, kind), []byte(block[2]), 0o600); err != nil {
					t.Fatal(err)
				}
			}
		}
	}
}

func TestReadmeCommands(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(filepath.Join(dir, "examples"), os.DirFS("../../examples")); err != nil {
		t.Fatal(err)
	}
	commands := regexp.MustCompile("\\| `(lifesheet [^`]+)` \\|").FindAllStringSubmatch(string(must(os.ReadFile("../../README.md"))), -1)
	if len(commands) < 8 {
		t.Fatalf("found only %q", commands)
	}
	for _, command := range commands {
		follow(t, dir, strings.ReplaceAll(command[1], "--watch", "--watch --delay 1ms"))
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	link, notInAnchor := regexp.MustCompile(`\]\(([^)#]*)#?([^)]*)\)`), regexp.MustCompile(`[^\w\n #-]`)
	for _, glob := range []string{"*.md", "docs/*.md", "examples/*.md", "examples/*/*.md"} {
		pages, _ := filepath.Glob("../../" + glob)
		for _, page := range pages {
			for _, match := range link.FindAllStringSubmatch(string(must(os.ReadFile(page))), -1) {
				target := page
				if match[1] != "" {
					target = filepath.Join(filepath.Dir(page), match[1])
				}
				text, err := os.ReadFile(target)
				anchors := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(string(text)), ""), " ", "-")
				if !strings.HasPrefix(match[1], "https:") && (err != nil || match[2] != "" && !strings.Contains(anchors, "#-"+match[2]+"\n")) {
					t.Errorf("%s: %s leads nowhere", page, match[0])
				}
			}
		}
	}
}
