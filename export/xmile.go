package export

import (
	"cmp"
	"context"
	"io"

	"github.com/lifesheet/lifesheet/internal/analysis/marks"
	"github.com/lifesheet/lifesheet/internal/modelfile/xmile"
	"github.com/lifesheet/lifesheet/internal/modelfile/xmile/boardfile"
	"github.com/lifesheet/lifesheet/internal/request/library"
	"github.com/lifesheet/lifesheet/model"
)

// XMILE writes the model and its start for system-dynamics programs. A board
// model gets a named stock and flow for each cell. It is not run, so
// Progress counts the rows of the board.
func XMILE(ctx context.Context, w io.Writer, m *model.Model, o Options) error {
	if plain := library.Open(m).Plain; plain != nil {
		return library.Terms.Error(cmp.Or(xmile.Write(w, plain.Model, marks.Find(ctx, plain.Model)), ctx.Err()))
	}
	s, err := boardOf(m, "XMILE of cells")
	if err != nil {
		return err
	}
	return library.Terms.Error(boardfile.Write(ctx, w, s, o.Progress))
}
