package tui

import (
	"context"
	"errors"
	"fmt"
	"slices"

	tea "charm.land/bubbletea/v2"

	"siglab/internal/experiment"
	"siglab/internal/lessons"
	"siglab/themes"
)

// rehearsal is a workbench with its real worker and engine, and no terminal.
type rehearsal struct {
	*model
	ctx   context.Context
	inbox chan tea.Msg
}

func newRehearsal(ctx context.Context, o Options, width, height int) *rehearsal {
	r := &rehearsal{ctx: ctx, inbox: make(chan tea.Msg)}
	r.model = newModel(o, themes.Many, startWorker(ctx, func(msg tea.Msg) {
		select {
		case r.inbox <- msg:
		case <-ctx.Done():
		}
	}))
	r.Init()
	r.send(tea.WindowSizeMsg{Width: width, Height: height})
	return r
}

// send has no timers to bring a frame that was put off, so it lets none be.
func (r *rehearsal) send(msg tea.Msg) {
	r.pace = pacer{}
	r.Update(msg)
}

// wait hands over the worker's messages and the animation's beats, until there are no more.
func (r *rehearsal) wait() error {
	for r.job.kind != noJob || r.animation.waiting {
		if r.animation.waiting {
			r.send(beatMsg{})
			continue
		}
		select {
		case msg := <-r.inbox:
			r.send(msg)
		case <-r.ctx.Done():
			return r.ctx.Err()
		}
	}
	return nil
}

func keyNamed(name string) tea.KeyPressMsg {
	named := map[string]rune{"enter": tea.KeyEnter, "esc": tea.KeyEscape, "tab": tea.KeyTab, "space": tea.KeySpace,
		"up": tea.KeyUp, "down": tea.KeyDown, "backspace": tea.KeyBackspace}
	if code, found := named[name]; found {
		return tea.KeyPressMsg{Code: code}
	}
	return tea.KeyPressMsg{Code: []rune(name)[0], Text: name}
}

// Rehearse plays a lesson to its end by its keys, in a window of 80 × 24, and checks its claims
// against what the screen shows. It reports the first that fails, with its line.
func Rehearse(ctx context.Context, engine *experiment.Engine, l lessons.Lesson) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	r := newRehearsal(ctx, Options{Engine: engine, Request: l.Steps[0].Request}, 80, 24)
	r.startLesson(l)
	r.send(frameMsg{})
	for _, step := range l.Steps {
		if line, err := r.play(step); err != nil {
			return fmt.Errorf("%s, line %d: %w", l.Name, line, err)
		}
		r.send(keyNamed("."))
	}
	return nil
}

// figures is the screen without the lesson, whose own words prove nothing.
func (r *rehearsal) figures() string {
	return r.canvas.Part(0, 0, r.width, r.regions().lesson.Min.Y).String()
}

func (r *rehearsal) play(step lessons.Step) (line int, err error) {
	if err := errors.Join(r.wait(), r.failure); err != nil {
		return step.Line, err
	}
	if err := r.named(step); err != nil {
		return step.Line, err
	}
	old, playing := r.figures(), r.lesson
	verify := func(checks []lessons.Check) (int, error) {
		for _, check := range checks {
			if err := check.Verify(old, r.figures()); err != nil {
				return check.Line, err
			}
		}
		return 0, nil
	}
	if line, err := verify(step.Before); err != nil {
		return line, err
	}
	if playing.done {
		return step.Line, errors.New("this step's until line holds before any key is pressed")
	}
	for _, key := range step.Keys {
		if key.Name == "" {
			r.send(tea.PasteMsg{Content: key.Text})
		} else {
			r.send(keyNamed(key.Name))
		}
		if err := r.wait(); err != nil {
			return step.Line, err
		}
	}
	if r.lesson != playing || playing.step().Line != step.Line || !r.goalMet() || r.menu != nil || r.sheet != nil {
		return step.Line, errors.Join(errors.New("this step's keys line does not end on the workbench with the change that until waits for"), r.failure)
	}
	return verify(step.After)
}

// named finds a pane or a figure that the step names, and the screen lacks.
func (r *rehearsal) named(step lessons.Step) error {
	for _, name := range step.Panes {
		if !slices.ContainsFunc(r.panes(), func(p pane) bool { return p.name == name }) {
			return fmt.Errorf("the view has no pane %q", name)
		}
	}
	for _, label := range step.Watch {
		if !slices.ContainsFunc(r.heldOut(), func(s score) bool { return s.label == label }) {
			return fmt.Errorf("there is no figure %q under Held out", label)
		}
	}
	return nil
}
