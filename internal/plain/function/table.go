package function

import (
	"strings"

	"github.com/lifesheet/lifesheet/internal/expr"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
)

// This file is the table of functions. A row with no dialect is a helper. Of two
// rows with one name that a file may call, it gets the later.

const (
	vensim = draft.Vensim
	xmile  = draft.XMILE
	stella = draft.FromStella
	own    = draft.Lifesheet | xmile // an XMILE file may call all of our own
	every  = own | vensim
)

// The primitives, which Build and the writer of XMILE each apply themselves.
const (
	Lookup  = "LOOKUP"
	Init    = "INIT"
	Earlier = "EARLIER"
	// Held is a value at the start of the step, in every stage of Runge-Kutta.
	Held = "HELD"
	// Named gives a part a variable of its own, so that it is worked out once.
	Named = "NAMED"
	// Draw is a new number from 0 up to 1 at each step.
	Draw = "DRAW"
	// Pipeline is Earlier, but a delay of 0 steps passes its input on.
	Pipeline = "PIPELINE"
	// With isHeld, the stocks of these two move once a step, whatever the method.
	SmoothChain = "SMOOTH_CHAIN"
	DelayChain  = "DELAY_CHAIN"
	// Stages is an order, lowered until each stage lasts at least a step.
	Stages = "STAGES"
	// Steady says whether a value stays the same through the run. Unchanging is
	// the value itself, and refuses one that does not.
	Steady     = "STEADY"
	Unchanging = "UNCHANGING"
	// SaveInterval is the time between saved rows.
	SaveInterval = "SAVEPER"
)

// No Target sees these two, which a Scope turns into 1 or 0: whether a value can
// be seen never to be negative, and whether the method is Euler's.
const (
	unsigned = "UNSIGNED"
	isEuler  = "IS_EULER"
)

var primitives = []*Function{
	{in: every, call: "LOOKUP(graph, x)", Elsewhere: true, graph: draft.Continuous},
	{in: own, call: "INIT(x)", Units: "u -> u", Elsewhere: true},
	{in: vensim, call: "SAVEPER()", Units: "-> t"},
	{call: "EARLIER(x, steps, otherwise)", Elsewhere: true,
		inXMILE: "IF STEP(1, STARTTIME + MAX(1, steps) * DT) > 0 THEN DELAY(x, MAX(1, steps) * DT, 0) ELSE otherwise"},
	{call: "HELD(x)"},
	{call: "NAMED(x)", inXMILE: "x"},
	{call: "DRAW()", inXMILE: "RANDOM(0, 1)"},
	{call: "PIPELINE(x, steps, initial)", inXMILE: "DELAY(x, steps * DT, initial)"},
	{call: "SMOOTH_CHAIN(x, duration, order, initial, isHeld = 0)",
		inXMILE: "IF isHeld THEN HELD(SMTHN(x, duration, order, initial)) ELSE SMTHN(x, duration, order, initial)"},
	{call: "DELAY_CHAIN(x, duration, order, initial, isHeld = 0)",
		inXMILE: "IF isHeld THEN HELD(DELAYN(x, duration, order, initial)) ELSE DELAYN(x, duration, order, initial)"},
	{call: "STAGES(order, duration)"},
	{call: "STEADY(x)"},
	{call: "UNCHANGING(x)", inXMILE: "x"},
	{call: "UNSIGNED(x)"},
	{call: "IS_EULER()"},
}

const (
	truncated = "IF x < 0 THEN -INT(-x) ELSE INT(x)"
	remainder = "IF UNSIGNED(a) AND UNSIGNED(b) THEN MOD(a, b) ELSE "
	heldRamp  = "HELD(slope) * MAX(0, MIN(HELD(TIME), HELD(end)) - HELD(start))"
	sinh      = "(EXP(x) - EXP(-x)) / 2"
	cosh      = "(EXP(x) + EXP(-x)) / 2"
	tanh      = "1 - 2 / (EXP(2 * MIN(x, 300)) + 1)"
)

// common has lifesheet's own functions, and their helpers.
var common = []*Function{
	{in: every, call: "MIN(a, b)", Op: expr.Min, Reduces: "MIN"},
	{in: every, call: "MAX(a, b)", Op: expr.Max, Reduces: "MAX"},
	{in: own, call: "MOD(a, b)", Op: expr.Mod},
	{in: own, call: "INT(x)", Op: expr.Int},
	{in: every, call: "ABS(x)", Op: expr.Abs},
	{in: every, call: "SQRT(x)", Op: expr.Sqrt},
	{in: every, call: "EXP(x)", Op: expr.Exp},
	{in: every, call: "LN(x)", Op: expr.Ln},
	{in: own, call: "LOG10(x)", Op: expr.Log10},
	{in: every, call: "SIN(x)", Op: expr.Sin},
	{in: every, call: "COS(x)", Op: expr.Cos},
	{in: every, call: "TAN(x)", Op: expr.Tan},
	{in: xmile, call: "ASIN(x)", Op: expr.Asin, inXMILE: "ARCSIN(x)"},
	{in: xmile, call: "ACOS(x)", Op: expr.Acos, inXMILE: "ARCCOS(x)"},
	{in: xmile, call: "ATAN(x)", Op: expr.Atan, inXMILE: "ARCTAN(x)"},
	{in: every, call: "ARCSIN(x)", Units: "1 -> 1", is: "ASIN(x)"},
	{in: every, call: "ARCCOS(x)", Units: "1 -> 1", is: "ACOS(x)"},
	{in: every, call: "ARCTAN(x)", Units: "1 -> 1", is: "ATAN(x)"},
	{in: every, call: "SINH(x)", Units: "1 -> 1", is: sinh, inXMILE: sinh},
	{in: every, call: "COSH(x)", Units: "1 -> 1", is: cosh, inXMILE: cosh},
	{in: every, call: "TANH(x)", Units: "1 -> 1", is: tanh, inXMILE: tanh},
	{in: own, call: "TRUNC(x)", Units: "u -> u", is: truncated, inXMILE: truncated},
	{in: own, call: "ROUND(x)", Units: "u -> u", is: "INT(x + 0.5)", inXMILE: "INT(x + 0.5)"},
	{in: own, call: "SAFEDIV(a, b, otherwise = 0)", Units: "u, v, u/v -> u/v", is: "IF b = 0 THEN otherwise ELSE a / b"},
	{in: own, call: "PI()", is: "PI"},
	{call: "FLOOR(x)", ours: "INT"},
	// This has the sign of a, where MOD has that of b.
	{call: "REMAINDER(a, b)", is: remainder + "IF a < 0 THEN -MOD(-a, ABS(b)) ELSE MOD(a, ABS(b))",
		inXMILE: remainder + "IF a < 0 THEN -MOD(ABS(a), ABS(b)) ELSE MOD(ABS(a), ABS(b))"},

	// The time is held so that these last through all the stages of a step.
	// A start that is halfway between two steps takes the later, whatever the rounding.
	{in: own, call: "STEP(height, start)", Units: "u, t -> u", is: "IF HELD(TIME) + DT * 0.499999 > start THEN height ELSE 0"},
	// A thousandth of a step keeps a pulse on its step, whatever the rounding.
	{in: own, call: "PULSE(volume, first = STARTTIME, interval = 0)", Units: "u, t, t -> u/t",
		is: "IF PULSE_DUE(HELD(TIME) - first + DT / 1000, interval) THEN volume / DT ELSE 0"},
	{call: "PULSE_DUE(since, interval)", is: "since >= 0 AND (IF interval > 0 THEN MOD(since, interval) ELSE since) < DT"},
	{in: own, call: "RAMP(slope, start = STARTTIME, end = 1E300)", Units: "u, t, t -> u*t",
		is: "slope * MAX(0, (IF end = 1E300 THEN TIME ELSE MIN(TIME, end)) - start)"},

	{in: own, call: "PREVIOUS(x, initial = 0)", Units: "u, u -> u", Elsewhere: true, is: "EARLIER(x, 1, INIT(initial))"},
	{in: own, call: "DELAY(input, duration, initial = input)", Units: "u, t, u -> u", Elsewhere: true,
		is: "PIPELINE(input, ROUND(duration / DT), INIT(initial))"},
	{in: own, call: "SMTH1(input, duration, initial = input)", Units: "u, t, u -> u",
		is: "SMOOTH_CHAIN(input, duration, 1, initial)"},
	{in: own, call: "SMTH3(input, duration, initial = input)", Units: "u, t, u -> u",
		is: "SMOOTH_CHAIN(input, duration, 3, initial)"},
	{in: own, call: "SMTHN(input, duration, order, initial = input)", Units: "u, t, 1, u -> u",
		is: "SMOOTH_CHAIN(input, duration, order, initial)"},
	{in: own, call: "DELAY1(input, duration, initial = input)", Units: "u, t, u -> u",
		is: "DELAY_CHAIN(input, duration, 1, initial)"},
	{in: own, call: "DELAY3(input, duration, initial = input)", Units: "u, t, u -> u",
		is: "DELAY_CHAIN(input, duration, 3, initial)"},
	{in: own, call: "DELAYN(input, duration, order, initial = input)", Units: "u, t, 1, u -> u",
		is: "DELAY_CHAIN(input, duration, order, initial)"},
	{in: own, call: "TREND(input, duration, initial = 0)", Units: "u, t, 1/t -> 1/t",
		is: "TREND_FROM(input, SMTH1(input, duration, input / (1 + initial * duration)), duration)"},
	{call: "TREND_FROM(input, average, duration)", is: "SAFEDIV(input - average, ABS(average) * duration)"},
	{in: own, call: "FORCST(input, duration, horizon, initial = 0)", Units: "u, t, t, 1/t -> u",
		is: "input * (1 + horizon * TREND(input, duration, initial))"},

	{in: own, call: "RANDOM(least, most)", Units: "u, u -> u", Draws: true, is: "least + (most - least) * DRAW()"},
	{in: own, call: "UNIFORM(least, most)", Units: "u, u -> u", Draws: true, is: "RANDOM(least, most)"},
	{in: own, call: "NORMAL(mean, deviation)", Units: "u, u -> u", Draws: true,
		is: "mean + deviation * SQRT(-2 * LN(1 - DRAW())) * COS(2 * PI * DRAW())"},
	// A small mean is inverted exactly. A larger one uses the Cornish-Fisher expansion.
	{in: own, call: "POISSON(mean)", Draws: true, is: "POISSON_FROM(NAMED(MAX(0, mean)), DRAW(), NAMED(NORMAL(0, 1)))"},
	{call: "POISSON_FROM(m, u, z)", is: `IF m < 5 THEN POISSON_COUNT(m, NAMED(u * EXP(MIN(m, 5))))
		ELSE MAX(0, ROUND(m + SQRT(m) * z + (z * z - 1) / 6 - z * (z * z + 2) / (72 * SQRT(m))))`},
	{call: "POISSON_COUNT(m, limit)", is: countSums("m / %[1]d")},

	{call: "BINOMIAL_DRAW(n, p)", is: "BINOMIAL_SIDE(NAMED(MAX(0, INT(n))), NAMED(MAX(0, MIN(p, 1 - p))), p > 0.5)"},
	// The rarer outcome is counted, in the same two ways as for POISSON.
	{call: "BINOMIAL_SIDE(n, p, isFailures)",
		is: "ABS(n * isFailures - BINOMIAL_FROM(n, p, NAMED(SQRT(n * p * (1 - p))), DRAW(), NAMED(NORMAL(0, 1))))"},
	{call: "BINOMIAL_FROM(n, p, s, u, z)",
		is: `IF n * p < 5 THEN BINOMIAL_COUNT(n, NAMED(p / (1 - p)), NAMED(u * EXP(MIN(-n * LN(1 - p), 7))))
		ELSE MAX(0, MIN(n, ROUND(n * p + s * z + (1 - 2 * p) * (z * z - 1) / 6
			- z * (z * z + 2 + 2 * p * (1 - p) * (z * z - 7)) / (72 * s))))`},
	{call: "BINOMIAL_COUNT(n, odds, limit)", is: countSums("(n - %[2]d) * odds / %[1]d")},
	{call: "TRIANGULAR_DRAW(least, mode, most)", is: "TRIANGULAR_FROM(least, mode, most, DRAW())"},
	{call: "TRIANGULAR_FROM(a, b, c, u)",
		is: "IF u * (c - a) < b - a THEN a + SQRT(u * (c - a) * (b - a)) ELSE c - SQRT((1 - u) * (c - a) * (c - b))"},
	{call: "DRAW_WITHIN(least, most, x, otherwise)", is: "IF x >= least AND x <= most THEN x ELSE otherwise"},
	// Stirling's series has 13 right digits from 8 on, so x is moved up by 8.
	{call: "LN_OF_GAMMA(x)",
		is: "STIRLING_SERIES(x + 8) - LN(x) - LN((x + 1) * (x + 2) * (x + 3) * (x + 4) * (x + 5) * (x + 6) * (x + 7))"},
	{call: "STIRLING_SERIES(z)",
		is: "(z - 0.5) * LN(z) - z + LN(2 * PI) / 2 + z^-1 / 12 - z^-3 / 360 + z^-5 / 1260 - z^-7 / 1680 + z^-9 / 1188"},
}

// stellas has the functions of Stella and of the XMILE standard.
var stellas = []*Function{
	{in: xmile | vensim, call: "IF_THEN_ELSE(test, yes, no)", Op: expr.If, ours: "IF a THEN b ELSE c"},
	{in: xmile | vensim, call: "SUM(x)", Units: "u -> u", Reduces: "SUM"},
	{in: xmile | vensim, call: "PROD(x)", Reduces: "PROD"},
	{in: xmile, call: "MEAN(x)", Units: "u -> u", Reduces: "MEAN"},
	{in: xmile, call: "SIZE(x)", Reduces: "SIZE"},
	{in: xmile, call: "STDDEV(x)", Units: "u -> u", Reduces: "STDDEV"},
	{in: xmile, call: "RANK(x, n, ties = 0)", Units: "u -> u", Reduces: "RANK"},

	{in: xmile, call: "INF()", is: "1E300"},
	{in: xmile, call: "LOGN(x)", Units: "1 -> 1", is: "LN(x)"},
	{in: xmile, call: "PERCENT(x)", is: "100 * x"},
	{in: xmile, call: "PCT(x)", is: "100 * x"},
	{in: xmile, call: "ROOTN(x, n)", is: "IF x < 0 AND MOD(n, 2) = 1 THEN -((-x) ^ (1 / n)) ELSE x ^ (1 / n)"},
	{in: xmile | vensim, call: "SINWAVE(amplitude, period)", Units: "u, t -> u", is: "amplitude * SIN(2 * PI * TIME / period)"},
	{in: xmile | vensim, call: "COSWAVE(amplitude, period)", Units: "u, t -> u", is: "amplitude * COS(2 * PI * TIME / period)"},
	{in: xmile, call: "CGROWTH(percentage)", is: "((1 + percentage / 100) ^ DT - 1) / DT"},
	{in: xmile, call: "COUNTER(first, last)", is: "first + MOD(TIME - STARTTIME, last - first)"},
	{in: xmile, call: "SWITCH(a, b)", Units: "u, u -> 1", is: "IF a > b THEN 1 ELSE 0"},
	{in: xmile, call: "GAMMALN(x)", Units: "1 -> 1", is: "LN_OF_GAMMA(x)"},
	{in: xmile, call: "FACTORIAL(n)", is: "ROUND(EXP(LN_OF_GAMMA(ROUND(n) + 1)))"},
	// A few factors are multiplied out, since the logarithms of a large n cancel.
	{in: xmile, call: "PERMUTATIONS(n, r)", is: "ORDERED_WAYS(ROUND(n), ROUND(r))"},
	{call: "ORDERED_WAYS(n, r)", is: "IF r > MAX(0, n) THEN 0 ELSE IF r <= 12 THEN FALLING(n, r) ELSE ROUND(EXP(LN_FALLING(n, r)))"},
	{in: xmile, call: "COMBINATIONS(n, r)",
		is: "IF ROUND(r) > MAX(0, ROUND(n)) THEN 0 ELSE UNORDERED_WAYS(ROUND(n), MIN(ROUND(r), ROUND(n) - ROUND(r)))"},
	{call: "UNORDERED_WAYS(n, r)",
		is: "ROUND(IF r <= 12 THEN FALLING(n, r) / FALLING(r, r) ELSE EXP(LN_FALLING(n, r) - LN_OF_GAMMA(r + 1)))"},
	{call: "FALLING(n, r)", is: falling(12)},
	{call: "LN_FALLING(n, r)", is: "LN_OF_GAMMA(n + 1) - LN_OF_GAMMA(n - r + 1)"},
	{in: xmile, call: "NORMALCDF(low, high, mean = 0, deviation = 1)", is: "NORMAL_AREA((low - mean) / deviation, (high - mean) / deviation)"},
	{call: "NORMAL_AREA(a, b)", is: "(b > 0) - (a > 0) + (NORMAL_TAIL(b) - NORMAL_TAIL(a))"},
	{call: "NORMAL_TAIL(z)", is: "(IF z > 0 THEN -0.5 ELSE 0.5) * ERFC(MIN(ABS(z) / SQRT(2), 26))"},
	{call: "ERFC(x)", is: erfc()},

	// Stella departs from the standard in these. With no interval, its PULSE fires at every step.
	{in: stella, call: "PULSE(volume, first = STARTTIME, interval = DT)", Units: "u, t, t -> u/t",
		is: "PULSE(volume, first, interval)"},
	{in: stella, call: "STEP(height, start)", Units: "u, t -> u", is: "IF HELD(TIME) + DT / 1000 > start THEN height ELSE 0"},
	{in: stella, call: "DELAY(input, duration, initial = input)", Units: "u, t, u -> u", Elsewhere: true,
		is: "EARLIER(input, INIT(ROUND(duration / DT)), INIT(initial))"},
	{in: stella, call: "MOD(a, b)", Units: "u, u -> u", is: "REMAINDER(a, b)"},
	{in: stella, call: "ROUND(x)", Units: "u -> u",
		is: "IF UNSIGNED(x) THEN ROUND(x) ELSE IF x < 0 THEN -ROUND(-x) ELSE ROUND(x)"},
	// Vensim's DELAY N differs from Stella's DELAYN once the delay time changes.
	{in: draft.FromVensim, call: "DELAYN(input, duration, order, initial = input)", Units: "u, t, 1, u -> u",
		is: "DELAY_N(input, duration, initial, order)"},

	// Money that is paid out is negative, and is paid at the end of a period.
	{in: xmile, call: "FV(rate, periods, payment, present)",
		is: "-present * (1 + rate) ^ periods - payment * ANNUITY_VALUE(rate, periods)"},
	{in: xmile, call: "PV(rate, periods, payment, future)",
		is: "-(future + payment * ANNUITY_VALUE(rate, periods)) / (1 + rate) ^ periods"},
	{in: xmile, call: "PMT(rate, periods, present, future)",
		is: "-(future + present * (1 + rate) ^ periods) / ANNUITY_VALUE(rate, periods)"},
	{call: "ANNUITY_VALUE(rate, periods)", is: "IF rate = 0 THEN periods ELSE ((1 + rate) ^ periods - 1) / rate"},

	// Every run here is a first run.
	{in: xmile, call: "RUNCOUNT()", is: "1", inXMILE: "1"},
	{in: stella, call: "RUNCOUNT()", is: "0"},
	{in: xmile, call: "ENDVAL(x, initial = x)", Units: "u, u -> u", is: "INIT(initial)"},

	// These cover the steps so far, this one too, or those from first to last.
	{in: xmile, call: "RUNCUM(x, first = -1E300, last = 1E300)", Units: "u, t, t -> u*t",
		is: `(IF last = 1E300 THEN total ELSE HISTORY(total, MIN(last, HELD(TIME))))
			- (IF first = -1E300 THEN 0 ELSE HISTORY(total, MIN(first - DT, last, HELD(TIME))))`,
		locals: []local{{name: "total", eq: "PREVIOUS(SELF, 0) + DT * HELD(x)"}}},
	{in: xmile, call: "RUNMEAN(x, first = -1E300, last = 1E300)", Units: "u -> u",
		is: "SAFEDIV(RUNCUM(x, first, last), RUNCUM(1, first, last))"},
	{in: xmile, call: "RUNMAX(x, first = 0, last = 0)", Units: "u -> u", rewrite: refuseWindow,
		is: "most", locals: []local{{name: "most", eq: "MAX(HELD(x), PREVIOUS(SELF, x))"}}},
	{in: xmile, call: "RUNMIN(x, first = 0, last = 0)", Units: "u -> u", rewrite: refuseWindow, is: "-RUNMAX(-x)"},

	{in: xmile, call: "HISTORY(x, at)", Units: "u, t -> u", Elsewhere: true, rewrite: historyAgo,
		is: "HISTORY_STEPS(x, ROUND((HELD(TIME) - at) / DT))"},
	{call: "HISTORY_STEPS(x, steps)", is: "IF steps < 0 THEN 0 ELSE IF steps = 0 THEN x ELSE EARLIER(x, steps, 0)"},
	{call: "HISTORY_AGO(x, ago)", is: "PIPELINE(x, ROUND(ago / DT), 0)"},
	{in: xmile, call: "DERIVN(x, n)", rewrite: checkDerivative,
		is: `IF n = 0 THEN x ELSE IF HAS_REACHED(STARTTIME + n * DT) = 0 THEN 0
		ELSE IF n = 1 THEN SLOPE_OF(x) ELSE IF n = 2 THEN SLOPE_OF(SLOPE_OF(x))
		ELSE IF n = 3 THEN SLOPE_OF(SLOPE_OF(SLOPE_OF(x))) ELSE SLOPE_OF(SLOPE_OF(SLOPE_OF(SLOPE_OF(x))))`},
	{call: "HAS_REACHED(at)", is: "IF HELD(TIME) + DT / 2 > at THEN 1 ELSE 0"},
	{call: "SLOPE_OF(x)", is: "(HELD(x) - PREVIOUS(x, 0)) / DT"},

	{in: xmile, call: "EXPRND(mean)", Units: "u -> u", Draws: true, is: "-mean * LN(1 - DRAW())"},
	{in: xmile, call: "LOGNORMAL(mean, deviation)", Units: "u, u -> u", Draws: true,
		is: "LOGNORMAL_FROM(mean, LN(1 + (deviation / mean) ^ 2))"},
	{call: "LOGNORMAL_FROM(mean, variance)", is: "mean * EXP(NORMAL(-variance / 2, SQRT(variance)))"},
	{in: xmile, call: "MONTECARLO(percentage)", Draws: true, is: "IF 100 * DRAW() < percentage * DT THEN 1 ELSE 0"},
	{in: xmile, call: "WEIBULL(shape, scale)", Draws: true, is: "scale * (-LN(1 - DRAW())) ^ (1 / shape)"},
	{in: xmile, call: "TRIANGULAR(least, mode, most)", Units: "u, u, u -> u", Draws: true,
		is: "TRIANGULAR_DRAW(least, mode, most)"},
	{in: xmile, call: "BINOMIAL(trials, chance)", Draws: true, is: "BINOMIAL_DRAW(trials, chance)"},
	{call: "SAMPLE_EVERY(interval, x)", is: "SAMPLE_WHEN(PULSE(1, STARTTIME, MAX(DT, interval)) > 0, x)"},
	{call: "SAMPLE_WHEN(due, x)", is: "sample", locals: []local{{name: "sample", eq: "IF due THEN x ELSE PREVIOUS(SELF, x)"}}},
}

// vensims has the functions that only Vensim has, or that mean something else there.
var vensims = []*Function{
	// A model may have a variable of its own called DT, which these do not see.
	{in: vensim, call: "TIME_STEP()", Units: "-> t", is: "DT"},
	{in: vensim, call: "INITIAL_TIME()", Units: "-> t", is: "STARTTIME"},
	{in: vensim, call: "FINAL_TIME()", Units: "-> t", is: "STOPTIME"},
	{in: vensim, call: "TIME_BASE(start, slope)", is: "start + slope * TIME"},

	// The reader takes these as kinds of variable.
	{call: "INTEG(rate, initial)", ours: "a stock and its flows"},
	{call: "SAMPLE_IF_TRUE(due, x, initial)", Units: "1, u, u -> u"},
	{call: "DELAYP(input, duration)", Units: "u, t -> u", is: "DELAY3(input, duration)"},

	{in: vensim, call: "VMIN(x)", Units: "u -> u", Reduces: "MIN"},
	{in: vensim, call: "VMAX(x)", Units: "u -> u", Reduces: "MAX"},
	{in: vensim, call: "ELMCOUNT(x)", Reduces: "SIZE"},
	{in: vensim, call: "VECTOR_SELECT(selector, value, missing, action, errors)", restate: vectorSelect},
	{in: vensim, call: "VECTOR_ELM_MAP(x, offset)", restate: elementAt},
	{in: vensim, call: "LOOKUP_EXTRAPOLATE(graph, x)", Elsewhere: true, graph: draft.Extrapolate, is: "LOOKUP(graph, x)"},
	{in: vensim, call: "LOOKUP_BACKWARD(graph, x)", Elsewhere: true, graph: draft.Discrete, is: "LOOKUP(graph, x)"},

	// Vensim's saved results have 9 for INTEGER(9.9999999999999982), where INT has
	// 10, so FLOOR_OF takes 1 off if x < whole. A spreadsheet calls numbers that
	// close equal, so 1023/1024 of whole is first taken from both sides. The
	// divisor is a little over 1024 so that Gnumeric, with its extra digits, does
	// not count a difference that is too small for a double.
	{in: vensim, call: "INTEGER(x)", Units: "u -> u", ours: "TRUNC", rewrite: truncateTime,
		is: "IF x < 0 THEN -FLOOR_OF(-x, INT(-x)) ELSE FLOOR_OF(x, INT(x))"},
	{call: "FLOOR_OF(x, whole)", is: "whole - (x - whole * 1023 / 1024 < whole / 1024.00000000003)"},
	{in: vensim, call: "MODULO(a, b)", Units: "u, u -> u", is: "REMAINDER(a, b)"},
	{in: vensim, call: "QUANTUM(a, b)", Units: "u, u -> u", is: "IF b <= 0 THEN a ELSE b * INTEGER(a / b)"},
	{in: vensim, call: "POWER(x, n)", Op: expr.Pow},
	{in: vensim, call: "LOG(x, base)", Units: "1, 1 -> 1", ours: "LN or LOG10", is: "LN(x) / LN(base)"},
	{in: vensim, call: "GAMMA_LN(x)", Units: "1 -> 1", is: "LN_OF_GAMMA(x)"},
	{in: vensim, call: "XIDZ(a, b, otherwise)", Units: "u, v, u/v -> u/v", ours: "SAFEDIV",
		is: "IF ABS(b) < 1E-6 THEN otherwise ELSE a / b"},
	{in: vensim, call: "ZIDZ(a, b)", Units: "u, v -> u/v", ours: "SAFEDIV", is: "XIDZ(a, b, 0)"},
	{in: vensim, call: "GAME(x)", Units: "u -> u", is: "x"},
	{in: vensim, call: "INITIAL(x)", Units: "u -> u", ours: "INIT", Elsewhere: true, is: "INIT(x)"},
	{in: vensim, call: "REINITIAL(x)", Units: "u -> u", Elsewhere: true, is: "INIT(x)"},
	{in: vensim, call: "NPV(stream, rate, initial, factor)", is: "(total + stream * DT * discount) * factor",
		locals: []local{{"total", "initial", "stream * discount"}, {"discount", "1", "-discount * rate / (1 + rate * DT)"}}},

	// Vensim holds these through the stages of a step, as it does SMOOTH N and DELAY N.
	{in: vensim, call: "STEP(height, start)", Units: "u, t -> u", is: "STEP(HELD(height), HELD(start))"},
	{in: vensim, call: "RAMP(slope, start, end)", Units: "u, t, t -> u*t",
		is: heldRamp, inXMILE: "IF IS_EULER() THEN RAMP(slope, start, end) ELSE " + heldRamp},
	{in: vensim, call: "PULSE(start, width)", Units: "t, t -> 1",
		is: "PULSE_OF(HELD(TIME) + DT / 2, start, IF width = 0 THEN DT ELSE width)"},
	{call: "PULSE_OF(now, start, width)", is: "now > start AND now < start + width"},
	{in: vensim, call: "PULSE_TRAIN(start, width, interval, end)", Units: "t, t, t, t -> 1",
		is: "TRAIN_OF(HELD(TIME) + DT / 2 - start, MAX(width, DT), MAX(interval, DT)) AND HELD(TIME) <= end"},
	{call: "TRAIN_OF(since, width, interval)", is: "since > 0 AND MOD(since, interval) < width"},

	{in: vensim, call: "SMOOTH(input, duration)", Units: "u, t -> u", ours: "SMTH1", is: "SMTH1(input, duration)"},
	{in: vensim, call: "SMOOTHI(input, duration, initial)", Units: "u, t, u -> u", ours: "SMTH1",
		is: "SMTH1(input, duration, initial)"},
	{in: vensim, call: "SMOOTH3(input, duration)", Units: "u, t -> u", ours: "SMTH3", is: "SMTH3(input, duration)"},
	{in: vensim, call: "SMOOTH3I(input, duration, initial)", Units: "u, t, u -> u", ours: "SMTH3",
		is: "SMTH3(input, duration, initial)"},
	{in: vensim, call: "SMOOTH_N(input, duration, initial, order)", Units: "u, t, u -> u", ours: "SMTHN",
		is: "SMOOTH_CHAIN(input, duration, STAGES(order, duration), initial, 1)"},
	{in: vensim, call: "DELAY1(input, duration)", Units: "u, t, u -> u", is: "DELAY1(input, duration)"},
	{in: vensim, call: "DELAY1I(input, duration, initial)", Units: "u, t, u -> u", is: "DELAY1(input, duration, initial)"},
	{in: vensim, call: "DELAY3(input, duration)", Units: "u, t, u -> u", is: "DELAY3(input, duration)"},
	{in: vensim, call: "DELAY3I(input, duration, initial)", Units: "u, t, u -> u", is: "DELAY3(input, duration, initial)"},
	// With + 0, the order of a lagging delay is a number even in an XMILE file.
	{in: vensim, call: "DELAY_N(input, duration, initial, order)", Units: "u, t, u -> u",
		is: `IF STEADY(duration) THEN DELAY_CHAIN(input, duration, STAGES(order, duration), initial, 1)
		ELSE LAGGING_DELAY(HELD(input), HELD(duration), initial, STAGES(order + 0, duration))`},
	{call: "LAGGING_DELAY(input, duration, initial, order)", shaped: laggingDelay},
	{in: vensim, call: "DELAY_FIXED(input, duration, initial)", Units: "u, t, u -> u", ours: "DELAY", Elsewhere: true,
		is: "DELAY(input, INIT(MAX(DT, duration)), initial)"},
	{in: vensim, call: "DELAY_INFORMATION(input, duration, initial)", Units: "u, t, u -> u", Elsewhere: true,
		is: "DELAY_FIXED(input, UNCHANGING(duration), initial)"},
	{in: vensim, call: "DELAY_MATERIAL(input, duration, initial, missing)", Units: "u, t, u -> u", Elsewhere: true,
		is: "DELAY_FIXED(input, UNCHANGING(duration), initial)"},
	{in: vensim, call: "TREND(input, duration, initial)", Units: "u, t, 1/t -> 1/t",
		is: "TREND_OF(input, SMTH1(input, duration, input / (1 + initial * duration)), duration)"},
	{call: "TREND_OF(input, average, duration)", is: "ZIDZ(input - average, duration * ABS(average))"},
	{in: vensim, call: "FORECAST(input, duration, horizon)", Units: "u, t, t -> u",
		is: "FORECAST_OF(input, SMTH1(input, duration), duration, horizon)"},
	{call: "FORECAST_OF(input, average, duration, horizon)", is: "input * (1 + horizon * ZIDZ(input - average, duration * average))"},

	{in: vensim, call: "RANDOM_0_1()", Draws: true, is: "RANDOM(0, 1)"},
	{in: vensim, call: "RANDOM_UNIFORM(least, most, seed)", Units: "u, u -> u", Draws: true, is: "RANDOM(least, most)"},
	// Bounds that are numbers, and as wide as they usually are, need no more draws.
	{in: vensim, call: "RANDOM_NORMAL(least, most, mean, deviation, seed)", Units: "u, u, u, u -> u", Draws: true,
		is: `IF MIN(mean - least, most - mean) >= 5 * ABS(deviation) THEN MAX(least, MIN(most, NORMAL(mean, deviation)))
		ELSE ` + bounded("NORMAL(mean, deviation)", tries)},
	{in: vensim, call: "RANDOM_EXPONENTIAL(least, most, shift, stretch, seed)", Units: "u, u, u, u -> u", Draws: true,
		is: bounded("shift - stretch * LN(1 - RANDOM(0, 1))", tries)},
	{in: vensim, call: "RANDOM_TRIANGULAR(least, most, first, peak, last, seed)", Units: "u, u, u, u, u -> u", Draws: true,
		is: bounded("TRIANGULAR_DRAW(first, peak, last)", tries)},
	// These have long formulas, and their bounds seldom matter.
	{in: vensim, call: "RANDOM_POISSON(least, most, mean, shift, stretch, seed)", Draws: true,
		is: bounded("shift + stretch * POISSON(mean)", 3)},
	{in: vensim, call: "RANDOM_BINOMIAL(least, most, chance, trials, shift, stretch, seed)", Draws: true,
		is: bounded("shift + stretch * BINOMIAL_DRAW(trials, chance)", 3)},
	{in: vensim, call: "RANDOM_PINK_NOISE(mean, deviation, duration, seed)", Units: "u, u, t -> u", Draws: true,
		is: "SMTH1(NORMAL(mean, deviation * SQRT(MAX(0, 2 * duration / DT - 1))), duration, NORMAL(mean, deviation))"},
}

// lacking has functions of Stella that are refused by name, and not taken for misspellings.
var lacking = strings.Fields(`
	AGECOUNT ALLOCATE BETA CLOCKTIME CTFLOW CTMAX CTMEAN CTMIN CTSTDDEV CYCLETIME EXPBOUND GAMMA GEOMETRIC INTERPOLATE INVNORM
	IRR ISNAN LOGISTIC LOGISTICBOUND LOOKUPAREA LOOKUPINV LOOKUPMAX LOOKUPMEAN LOOKUPMIN MAXSOFT MINSOFT NEGBINOMIAL NPV OSTATE
	PARETO PERCENTILE QELEM QLEN REWORK RUNCUMTARGET SENSIRUNCOUNT THROUGHPUT TRANSTIME`)

var lackingWithoutBrackets = []string{"CLOCKTIME", "SENSIRUNCOUNT"}
