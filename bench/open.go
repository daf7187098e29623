package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// These make LibreOffice save only the small Setup sheet, which is our third and
// the rival's second. Its command line has no way to load a file and do nothing.
const (
	oneSheet             = "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,false,true,false,false,false,"
	ourSetup, rivalSetup = oneSheet + "3", oneSheet + "2"
)

func (b *bench) soffice(format, file string) command {
	profile := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(b.path("profile")), "/")}
	return command{
		"soffice", "-env:UserInstallation=" + profile.String(), "--headless", "--norestore",
		"--convert-to", format, "--outdir", b.path("saved"), b.path(file),
	}
}

// open times LibreOffice, with its default settings, loading 20 generations.
func (b *bench) open() error {
	const generations = 20
	xlsxwriter, errC := b.buildXlsxwriter()
	start, errStart := b.classroomStart()
	if err := errors.Join(errC, errStart); err != nil {
		return err
	}
	if err := b.runAll(
		b.exportCommand("ours.xlsx", generations),
		b.rivalCommand(xlsxwriter, "c.xlsx", start, classCols, generations),
		b.rivalCommand(xlsxwriter, "tiny.xlsx", "1", 1, 0),
		b.soffice(rivalSetup, "tiny.xlsx"), // The first start also makes the profile.
	); err != nil {
		return err
	}
	samples, err := b.timeInTurn(b.soffice(ourSetup, "ours.xlsx"), b.soffice(rivalSetup, "c.xlsx"), b.soffice(rivalSetup, "tiny.xlsx"))
	if err != nil {
		return err
	}
	ourResult, errOurs := b.plantedResult("ours")
	cResult, errC := b.plantedResult("c")
	if err := errors.Join(errOurs, errC); err != nil {
		return err
	}
	ours, c, startup := samples[0].seconds, samples[1].seconds, samples[2].seconds
	printRow("Opening 20 generations in LibreOffice", seconds(ours), "libxlsxwriter's file, "+seconds(c), atMost(1.5).assess(ours/c, "times as long"))
	b.notes = append(b.notes, fmt.Sprintf(
		"Opening means starting LibreOffice on a warm profile, loading the file and saving its Setup sheet as CSV. "+
			"A one-cell board takes %s; without that, the ratio is %.2f. "+
			"A wrong value planted in a copy was %s in lifesheet's file and %s in libxlsxwriter's.",
		seconds(startup), (ours-startup)/(c-startup), ourResult, cResult))
	return nil
}

// plantedResult says whether LibreOffice keeps or recalculates a wrong cached value in a copy of a file.
func (b *bench) plantedResult(name string) (string, error) {
	// soffice exits with status 0 even when it could not load the file.
	if _, err := b.size("saved/" + name + "-Setup.csv"); err != nil {
		return "", fmt.Errorf("LibreOffice did not open %s.xlsx: %w", name, err)
	}
	copied := name + "-planted.xlsx"
	if err := plant(b.path(name+".xlsx"), b.path(copied)); err != nil {
		return "", err
	}
	if _, _, err := b.run(b.soffice("xlsx", copied)); err != nil {
		return "", err
	}
	kept := false
	err := eachPart(b.path("saved/"+copied), func(_ string, part []byte) error {
		kept = kept || bytes.Contains(part, []byte(plantedValue))
		return nil
	})
	if kept {
		return "kept", err
	}
	return "recalculated", err
}

const (
	plantedValue = "<v>424242</v>"
	modelSize    = 5 << 20 // bytes of XML, at the least
)

// plantedCell finds the stock of cell B4 in generation 1 of the classroom board.
var plantedCell = regexp.MustCompile(fmt.Sprintf(`(<c r="G%d"[^>]*><f[^>]*(?:/>|>[^<]*</f>))<v>[01]</v>`, 8+classRows+5))

func plant(from, to string) error {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	found := false
	err := eachPart(from, func(name string, part []byte) error {
		// Only the Model sheet is so large.
		if len(part) > modelSize && plantedCell.Match(part) {
			part, found = plantedCell.ReplaceAll(part, []byte("${1}"+plantedValue)), true
		}
		w, err := archive.Create(name)
		if err == nil {
			_, err = w.Write(part)
		}
		return err
	})
	if err := errors.Join(err, archive.Close()); err != nil {
		return err
	}
	if !found {
		return fmt.Errorf("%s has no formula that matches %s", filepath.Base(from), plantedCell)
	}
	return os.WriteFile(to, out.Bytes(), 0o644)
}

func eachPart(file string, visit func(name string, part []byte) error) error {
	archive, err := zip.OpenReader(file)
	if err != nil {
		return err
	}
	for i := 0; err == nil && i < len(archive.File); i++ {
		var part []byte
		if part, err = fs.ReadFile(archive, archive.File[i].Name); err == nil {
			err = visit(archive.File[i].Name, part)
		}
	}
	return errors.Join(err, archive.Close())
}
