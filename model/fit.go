package model

import (
	"context"

	"github.com/lifesheet/lifesheet/internal/analysis/fit"
	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain"
	"github.com/lifesheet/lifesheet/internal/request/library"
)

// Fit is the values that bring a plain model closest to its observations. As JSON
// it is what "lifesheet fit --json" prints. A number that has no meaning is nil.
type Fit struct {
	Format int `json:"format"`
	// SumOfSquares is that of the errors. With several series, each one's errors are
	// first divided by the standard deviation of its observations.
	SumOfSquares float64          `json:"sum_of_squares"`
	Constants    []FittedConstant `json:"constants"`
	Series       []SeriesFit      `json:"series"`
	// Before is nil if the model's own values do not run.
	Before    *Unfitted `json:"before"`
	Converged bool      `json:"converged"`
	// Warnings say in sentences what cannot be trusted.
	Warnings []string `json:"warnings"`
	// Model has the fitted values. Its workbook also records the fit.
	Model *Model `json:"-"`
}

// Unfitted is how close the model came with its own values.
type Unfitted struct {
	SumOfSquares float64     `json:"sum_of_squares"`
	Series       []SeriesFit `json:"series"`
}

// FittedConstant is a constant, or by the name of its stock an initial value.
type FittedConstant struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
	// Low to High is the 95% interval. All three are nil if OnBound or Undetermined is set.
	StandardError *float64 `json:"standard_error"`
	Low           *float64 `json:"low"`
	High          *float64 `json:"high"`
	OnBound       bool     `json:"on_bound"`
	// Undetermined says that other values fit as well, perhaps with a change in other constants.
	Undetermined bool `json:"undetermined"`
}

// SeriesFit is how close a variable comes to its observations.
type SeriesFit struct {
	Name string `json:"name"`
	// Points counts the observations within the run, and Outside the rest.
	Points  int `json:"points"`
	Outside int `json:"outside"`
	// MAPE is a fraction, and leaves out the observations of 0. RSquared is
	// 1 - squared errors / squared deviations of the observations.
	RMSE     *float64 `json:"rmse"`
	MAPE     *float64 `json:"mape"`
	RSquared *float64 `json:"r_squared"`
	// These are Theil's shares of the mean squared error, and add up to 1.
	Bias       *float64 `json:"bias"`
	Variance   *float64 `json:"variance"`
	Covariance *float64 `json:"covariance"`
}

// Fit fits some constants to the observations of Options.Data, by least squares. Each is a name,
// or a name with bounds, as in "duration=1:10". With none, it only measures the model as it is.
func (m *Model) Fit(ctx context.Context, constants ...string) (*Fit, error) {
	c := library.Open(m)
	r, err := c.Fit(ctx, constants)
	if err != nil {
		return nil, library.Terms.Error(err)
	}
	fitted, err := c.Plain.Fitted(r)
	if err != nil {
		return nil, library.Terms.Error(err)
	}
	f := &Fit{
		Format: 1, SumOfSquares: r.After.SumOfSquares, Constants: []FittedConstant{}, Series: seriesFits(fitted.Model, r.After),
		Converged: r.Converged, Warnings: append([]string{}, r.Warnings...), Model: &Model{library.Hide(library.OfPlain(fitted))},
	}
	if r.Before != nil {
		f.Before = &Unfitted{r.Before.SumOfSquares, seriesFits(fitted.Model, r.Before)}
	}
	for _, c := range r.Constants {
		f.Constants = append(f.Constants, FittedConstant{c.Name, c.Value, ifFinite(c.Error), ifFinite(c.Low), ifFinite(c.High), c.IsOnBound, c.IsUndetermined})
	}
	return f, nil
}

func seriesFits(m *plain.Model, score *fit.Score) (all []SeriesFit) {
	for _, s := range score.Series {
		all = append(all, SeriesFit{
			Name: m.Vars[s.Slot].Name, Points: s.Points, Outside: len(s.Run) - s.Points,
			RMSE: ifFinite(s.RMSE), MAPE: ifFinite(s.MAPE), RSquared: ifFinite(s.R2),
			Bias: ifFinite(s.Bias), Variance: ifFinite(s.Variance), Covariance: ifFinite(s.Covariance),
		})
	}
	return all
}

func ifFinite(x float64) *float64 {
	if !expr.Finite(x) {
		return nil
	}
	return &x
}
