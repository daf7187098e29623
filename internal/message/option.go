package message

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Option is a choice that a user can make. As an argument of New or Errorf it
// is named by the front end: as a flag, a field of a Go struct or a control.
type Option struct {
	Name  string // in lower case, with hyphens: "neighbor-min"
	Value string // the value that is advised or was given, if any
	// Job marks something that a user can ask for, such as the list of
	// patterns. In the command it is a subcommand and not a flag.
	Job bool
}

// Is gives the option with a value.
func (o Option) Is(value string) Option { return Option{o.Name, value, o.Job} }

// String names the option in the terms of the command.
func (o Option) String() string {
	if o.Job {
		return `"` + strings.TrimSpace("lifesheet "+o.Name+" "+o.Value) + `"`
	}
	if o.Name == "generations" || o.Name == "output" {
		return strings.TrimSpace("-" + o.Name[:1] + " " + o.Value)
	}
	return strings.TrimSpace("--" + o.Name + " " + o.Value)
}

// Terms names options as one front end does.
type Terms func(Option) string

// Text is a note or an error whose options are not yet named.
type Text struct {
	format string
	args   []any
	Topic  Topic
}

// Topic groups the notes on a model. A later one matters less.
type Topic int

// The topics. Chosen is the zero value.
const (
	MayDiffer Topic = iota - 1 // the numbers may not be those of the author's program
	Chosen                     // where a value or a setting comes from
	LeftOut                    // a part of a file that is not used
)

// Under gives the text with a topic.
func (t Text) Under(topic Topic) Text {
	t.Topic = topic
	return t
}

// New makes a text. Its arguments are those of fmt.Errorf, and may be options,
// other texts and errors.
func New(format string, args ...any) Text { return Text{format: format, args: args} }

// Errorf is fmt.Errorf for an error that names an option.
func Errorf(format string, args ...any) error { return &textError{New(format, args...)} }

// IsZero reports whether t says nothing.
func (t Text) IsZero() bool { return t.format == "" }

// String words the text in the terms of the command.
func (t Text) String() string { return t.In(Option.String) }

// MarshalText lets a text stand in JSON as its String.
func (t Text) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

// In words the text in a front end's terms.
func (t Text) In(terms Terms) string {
	args := slices.Clone(t.args)
	for i, arg := range args {
		switch arg := arg.(type) {
		case Option:
			args[i] = terms(arg)
		case Text:
			args[i] = arg.In(terms)
		case error:
			args[i] = terms.Error(arg)
		}
	}
	return fmt.Errorf(t.format, args...).Error()
}

// rewordable is an error that can be said again in other terms.
type rewordable interface {
	error
	in(Terms) string
}

// Error gives err worded in these terms, however it has been wrapped or worded before.
func (terms Terms) Error(err error) error {
	inner, ok := errors.AsType[rewordable](err)
	if !ok {
		return err
	}
	return &wordedError{strings.Replace(err.Error(), inner.Error(), inner.in(terms), 1), err}
}

// Names reports whether err names an option, with any value.
func Names(err error, option Option) bool {
	found := false
	_ = Terms(func(o Option) string {
		found = found || o.Name == option.Name
		return ""
	}).Error(err)
	return found
}

type textError struct{ text Text }

func (e *textError) Error() string { return e.text.String() }

func (e *textError) Unwrap() error { return fmt.Errorf(e.text.format, e.text.args...) }

func (e *textError) in(terms Terms) string { return e.text.In(terms) }

type wordedError struct {
	text  string
	cause error
}

func (e *wordedError) Error() string { return e.text }

func (e *wordedError) Unwrap() error { return e.cause }

func (e *wordedError) in(terms Terms) string { return terms.Error(e.cause).Error() }
