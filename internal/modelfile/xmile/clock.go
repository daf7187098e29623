package xmile

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/lifesheet/lifesheet/internal/message"
	"github.com/lifesheet/lifesheet/internal/plain/draft"
	"github.com/lifesheet/lifesheet/internal/system/noise"
)

var clockAttributes = strings.Fields(`method time_units save_interval pause run_by seed
	simulation_delay sim_duration pause_after_rates pause_interval instantaneous_flows restore_on_start run_prefix
	loop_scores loop_exhaustive_allowed ignore_module_errors strict_units analyze_mode interaction_mode`)

// readClock takes the main model's own times over those of the file.
func (f *file) readClock() {
	specs := cmp.Or(f.models[""].child("sim_specs"), f.root.child("sim_specs"))
	if len(f.modules[0].inOrder)+len(f.modules[0].inner) == 0 && f.root.child("macro") != nil {
		f.fail(f.root.line, "the file has only macros, and no model to run; copy them into a model that calls them")
	}
	if specs == nil {
		f.fail(f.root.line, "the file has no <sim_specs>, which gives the start and stop times")
		return
	}
	f.Clock = f.clock(specs)
	if err := f.Clock.Check(); err != nil {
		f.fail(specs.line, "%w", err)
	}
	if f.isFrom("ventana") && !f.isFrom("xmutil") {
		f.Clock.Method = draft.Euler
		f.note("vensim", "Vensim's XMILE files ask for RK4 even if the model does not, so lifesheet uses Euler unless you give %s. "+
			"INT, MOD and PULSE may also differ from Vensim's; open the model's .mdl file if you have it", message.Method)
	}
	if seed, err := strconv.Atoi(specs.get("seed")); err == nil && seed >= 0 && seed < noise.P {
		f.Seed = seed
	}
	for _, m := range f.modules[1:] {
		if own := m.model.child("sim_specs"); own != nil && f.clock(own) != f.Clock {
			f.refuse(own.line, m.path, "a module with times of its own")
		}
	}
}

func (f *file) clock(specs *element) draft.Clock {
	f.noteUnknown(specs, strings.Fields("start stop dt method time_units save_interval save_step savestep run"))
	f.noteUnknownAttributes(specs, "the run", clockAttributes)
	if by := specs.child("run"); by != nil && cmp.Or(by.get("by"), "all") != "all" {
		f.refuse(by.line, "the run", "only some of a model's groups or modules")
	}
	c := draft.Clock{
		Start: f.number(specs, "start", 0), Stop: f.number(specs, "stop", 0), DT: f.number(specs, "dt", 1),
		Every: cmp.Or(f.number(specs, "save_interval", 0), f.number(specs, "save_step", 0), f.number(specs, "savestep", 0)),
		Units: specs.get("time_units"), ToNearest: f.followsStella(),
	}
	if specs.get("stop") == "" {
		f.fail(specs.line, "the run has no <stop> time")
	}
	if specs.child("dt").isTrue("reciprocal") {
		c.DT = 1 / c.DT
	}
	// Stella's cycle time is Euler's method that also keeps time stamps.
	methods := strings.ReplaceAll(strings.ToLower(cmp.Or(specs.get("method"), "euler")), "cycle time", "euler")
	for name := range strings.SplitSeq(methods, ",") {
		if method, err := draft.ParseMethod(name); err == nil {
			c.Method = method
			return c
		}
	}
	f.refuse(specs.line, "the run", "the method "+specs.get("method")+"; choose Euler, RK2 or RK4")
	return c
}
