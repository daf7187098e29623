//go:build !amd64

package plain

import "github.com/lifesheet/lifesheet/internal/expr"

func inFours(expr.Op, []float64, []float64, []float64) int { return 0 }
