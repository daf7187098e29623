package app_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

// The rules that docs/architecture.md lists under "Rules" are held here.

const module = "github.com/lifesheet/lifesheet/"

var (
	flagInText = regexp.MustCompile("[\\s(\"`](--[a-z]{2,}|-[go]\\b)")
	diskCall   = regexp.MustCompile(`^(os\.|filepath\.(Walk|Glob|EvalSymlinks|Abs)|zip\.OpenReader|excelize\.OpenFile)`)
	textTest   = regexp.MustCompile(`^strings\.(Contains|HasPrefix|HasSuffix|Cut\w*)\([\w.]+\.Error\(\)`)
)

// under reports whether a path is one of some folders, or inside one.
func under(name string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(name+"/", folder+"/") })
}

// tree is the source apart from its tests, and the rules that it breaks.
type tree struct {
	imports map[string][]string // by folder; the project's own lack the module's name
	broken  []string
}

func (tr *tree) report(format string, args ...any) {
	tr.broken = append(tr.broken, fmt.Sprintf(format, args...))
}

func brokenRules(t *testing.T, root fs.FS) []string {
	tr := &tree{imports: map[string][]string{}}
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && !under(name, "cmd", "model", "export", "internal"):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		text, err := fs.ReadFile(root, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, text, 0)
		if err == nil {
			tr.checkFile(name, file)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	tr.checkImports()
	slices.Sort(tr.broken)
	return slices.Compact(tr.broken)
}

func (tr *tree) checkFile(name string, file *ast.File) {
	dir := path.Dir(name)
	var internal []string
	for _, spec := range file.Imports {
		imported := strings.TrimPrefix(strings.Trim(spec.Path.Value, `"`), module)
		if !slices.Contains(tr.imports[dir], imported) {
			tr.imports[dir] = append(tr.imports[dir], imported)
		}
		if under(imported, "internal") {
			internal = append(internal, path.Base(imported))
		}
	}
	if under(dir, "model", "export") {
		ast.FileExports(file)
		ast.Inspect(file, func(node ast.Node) bool {
			if s, ok := node.(*ast.SelectorExpr); ok && slices.Contains(internal, types.ExprString(s.X)) {
				tr.report("%s shows the internal name %s", name, types.ExprString(s))
			}
			_, isBody := node.(*ast.BlockStmt)
			return !isBody
		})
	}
	if !under(dir, "internal") || under(dir, "internal/testkit", "internal/classroom/libreoffice") {
		return
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.BasicLit:
			if flag := flagInText.FindStringSubmatch(node.Value); flag != nil {
				tr.report("%s names the flag %s; use a message.Option", name, flag[1])
			}
		case *ast.CallExpr:
			if call := types.ExprString(node); diskCall.MatchString(call) && dir != "internal/files" {
				tr.report("%s calls %s; use a files.Store", name, types.ExprString(node.Fun))
			} else if textTest.MatchString(call) {
				tr.report("%s tests the text of an error; give the error a type", name)
			}
		}
		return true
	})
}

func (tr *tree) checkImports() {
	uses := map[[2]string]bool{} // by two top folders
	for dir, imports := range tr.imports {
		if _, known := levelOf(dir); !known {
			tr.report("%s has no level", top(dir))
		}
		internal := 0
		for _, imported := range imports {
			if under(imported, "internal") {
				internal++
			}
			uses[[2]string{top(dir), top(imported)}] = true
			if !mayImport(dir, imported) {
				tr.report("%s imports %s", dir, imported)
			}
		}
		if under(dir, "cmd") && internal > 6 {
			tr.report("%s imports %d internal packages; the limit is 6", dir, internal)
		}
		isSimulator := under(dir, "internal/board/automaton", "internal/board/sim", "internal/board/kernel", "internal/plain")
		if isSimulator || under(dir, "internal/expr", "internal/system", "internal/modelfile") {
			if chain := tr.chainToSheets(dir); chain != "" {
				tr.report("%s must know no spreadsheet: %s", dir, chain)
			}
		}
	}
	for pair := range uses {
		if pair[0] < pair[1] && uses[[2]string{pair[1], pair[0]}] {
			tr.report("%s and %s import each other", pair[0], pair[1])
		}
	}
}

func mayImport(dir, imported string) bool {
	switch {
	case under(imported, "github.com/xuri/excelize"):
		return under(dir, "internal/sheet", "internal/classroom/recalc", "internal/testkit")
	case under(imported, "internal/testkit"):
		return under(dir, "internal/testkit")
	case imported == "os/exec":
		return under(dir, "internal/testkit", "internal/classroom/libreoffice")
	case under(imported, "internal/classroom/libreoffice"):
		return under(dir, "cmd")
	}
	own, _ := levelOf(dir)
	other, isOurs := levelOf(imported)
	return !isOurs || other >= own
}

// levels has the top folders, from the front ends down.
var levels = [][]string{
	{"cmd", "testkit"},
	{"app"},
	{"model", "export"},
	{"classroom", "compare", "sweep"},
	{"request"},
	{"workbook", "explain"},
	{"analysis", "layout"},
	{"modelfile", "diagram", "picture"},
	{"board", "plain"},
	{"sheet", "input", "files"},
	{"system", "expr", "palette", "message", "limit"},
}

func top(dir string) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(dir, "internal/"), "/")
	return name
}

func levelOf(dir string) (level int, known bool) {
	level = slices.IndexFunc(levels, func(row []string) bool { return slices.Contains(row, top(dir)) })
	return level, level >= 0
}

// chainToSheets gives the imports that lead from a package to internal/sheet, if any do.
func (tr *tree) chainToSheets(dir string) string {
	if under(dir, "internal/sheet") {
		return dir
	}
	for _, imported := range tr.imports[dir] {
		if rest := tr.chainToSheets(imported); rest != "" {
			return dir + " > " + rest
		}
	}
	return ""
}

func TestTheSourceKeepsItsRules(t *testing.T) {
	for _, rule := range brokenRules(t, os.DirFS("../..")) {
		t.Error(rule)
	}
}

func TestEachRuleCanBeBroken(t *testing.T) {
	source := fstest.MapFS{}
	add := func(dir, code string, imports ...string) {
		text := "package p\n"
		for _, imported := range imports {
			text += fmt.Sprintf("import %q\n", imported)
		}
		source[dir+"/a.go"] = &fstest.MapFile{Data: []byte(text + code)}
	}
	var many []string
	for i := range 7 {
		many = append(many, fmt.Sprint(module, "internal/app/p", i))
	}
	add("cmd/lifesheet", "", many...)
	add("internal/util", "", "fmt")
	add("internal/diagram", "", module+"internal/picture/terminal")
	add("internal/picture", "", module+"internal/diagram")
	add("model", "type Model sim.Handle; func F() { sim.Run() }; var hidden sim.Setup", module+"internal/board/sim")
	add("internal/expr", "", module+"internal/limit")
	add("internal/limit", "", module+"internal/sheet/xlsx")
	add("internal/system", "", module+"internal/board/grid")
	add("internal/input", "", "github.com/xuri/excelize/v2", "os/exec")
	add("internal/sweep", `var a, b = "use a larger -g", "--runs"`, module+"model", module+"internal/testkit")
	add("internal/compare", `var a, b = os.Open("x"), strings.Contains(err.Error(), "x")`, module+"internal/classroom/libreoffice")
	add("internal/files", `var a = os.Open("x")`, "os")
	want := []string{
		"cmd/lifesheet imports 7 internal packages; the limit is 6",
		"diagram and picture import each other",
		"internal/compare imports internal/classroom/libreoffice",
		"internal/compare/a.go calls os.Open; use a files.Store",
		"internal/compare/a.go tests the text of an error; give the error a type",
		"internal/expr must know no spreadsheet: internal/expr > internal/limit > internal/sheet/xlsx",
		"internal/input imports github.com/xuri/excelize/v2",
		"internal/input imports os/exec",
		"internal/limit imports internal/sheet/xlsx",
		"internal/sweep imports internal/testkit",
		"internal/sweep imports model",
		"internal/sweep/a.go names the flag --runs; use a message.Option",
		"internal/sweep/a.go names the flag -g; use a message.Option",
		"internal/system imports internal/board/grid",
		"model/a.go shows the internal name sim.Handle",
		"util has no level",
	}
	if got := brokenRules(t, source); !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}
