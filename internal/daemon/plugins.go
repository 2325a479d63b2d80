package daemon

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"slipway/board"
	"slipway/internal/api"
	"slipway/internal/checks"
	"slipway/internal/plain"
)

// pluginBacklog is how many events may wait for one plugin. It misses any more.
const pluginBacklog = 1000

// pluginNote begins the timeline's entry about a plugin. No plugin hears of one,
// and a plugin can change nothing else, so none can feed on its own events.
const pluginNote = "the plugin "

// plugins has the events that wait for each plugin, and what last went wrong with it.
type plugins struct {
	mu sync.Mutex
	// waiting has a plugin for as long as a goroutine works for it.
	waiting  map[string][]api.PluginEvent
	problems map[string]pluginProblem
}

type pluginProblem struct {
	command, text string
	card          int
}

// followPlugins hands each event from now on to the plugins that subscribe to it.
func (p *project) followPlugins() {
	s := p.now()
	p.runs.running.Go(func() {
		for {
			select {
			case <-s.changed:
				s = s.next
				p.announce(s)
			case <-p.ctx.Done():
				return
			}
		}
	})
}

func (p *project) announce(s *snapshot) {
	for name, plugin := range s.settings.Plugins {
		for _, entry := range s.log {
			subscribed := len(plugin.Events) == 0 || slices.Contains(plugin.Events, string(entry.Kind))
			if !subscribed || s.policy.Hold || entry.Kind == board.EntryNoted && strings.HasPrefix(entry.Text, pluginNote) {
				continue
			}
			event := api.PluginEvent{Event: entry}
			if c, err := s.Card(entry.Card); err == nil {
				event.Card = new(p.view(s, c))
			}
			switch first, taken := p.plugins.add(name, event); {
			case !taken:
				p.pluginFailed(name, pluginProblem{command: plugin.Command, text: fmt.Sprintf("is %d events behind, and misses the new ones", pluginBacklog)})
			case first:
				release := p.runs.idle.hold()
				p.runs.running.Go(func() {
					defer release()
					p.feed(name)
				})
			}
		}
	}
}

// add queues an event if there is room. first says that nothing works for the plugin yet.
func (ps *plugins) add(name string, event api.PluginEvent) (first, taken bool) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	queue, working := ps.waiting[name]
	if len(queue) >= pluginBacklog {
		return false, false
	}
	ps.waiting = withKey(ps.waiting, name, append(queue, event))
	return !working, true
}

func (ps *plugins) next(name string) (event api.PluginEvent, ok bool) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	queue := ps.waiting[name]
	if len(queue) == 0 {
		delete(ps.waiting, name)
		return event, false
	}
	ps.waiting[name] = queue[1:]
	return queue[0], true
}

// feed runs a plugin on each event that waits for it, one at a time.
func (p *project) feed(name string) {
	for event, ok := p.plugins.next(name); ok && p.ctx.Err() == nil; event, ok = p.plugins.next(name) {
		// It may have been changed or removed since the event.
		s := p.now().settings
		plugin, defined := s.Plugins[name]
		if !defined || s.checkTrusted() != nil {
			continue
		}
		why := p.runPlugin(s, name, event)
		switch {
		case p.ctx.Err() != nil:
		case why != "":
			p.pluginFailed(name, pluginProblem{plugin.Command, why, event.Event.Card})
		case p.plugins.note(name, pluginProblem{}) != pluginProblem{}:
			p.reload()
		}
	}
}

// runPlugin returns how the plugin failed, or "".
func (p *project) runPlugin(s *settings, name string, event api.PluginEvent) string {
	// The run is on no card, so its mark makes the plugin neither a person nor an agent.
	r := newRun(p, s, &board.Card{ID: event.Event.Card}, board.Run{Stage: event.Event.Stage})
	defer r.stop()
	input, _ := json.Marshal(event) // plain data always encodes
	plugin, dir := s.Plugins[name], p.repo().Root
	env := r.environ(p.env.get(r.ctx).ForChecks(), 0).Without("SLIPWAY_PORT").With("PWD="+dir, "SLIPWAY_EVENT="+string(event.Event.Kind))
	result, err := checks.Run(r.ctx, checks.Command{Line: plugin.Command, Dir: dir, Env: env, Timeout: plugin.Timeout, Input: append(input, '\n')})
	output := strings.TrimSpace(result.Output)
	switch lastLine := output[strings.LastIndexByte(output, '\n')+1:]; {
	case err != nil:
		return fmt.Sprintf("could not start: %v", err)
	case result.TimedOut:
		return fmt.Sprintf("timed out after %v on the event %s", plugin.Timeout, event.Event.Kind)
	case result.ExitCode != 0:
		return strings.TrimSuffix(fmt.Sprintf("exited with status %d on the event %s: %.200s", result.ExitCode, event.Event.Kind, p.line(lastLine)), ": ")
	}
	return ""
}

// pluginFailed shows a problem on the board until the plugin next works, and once on the card's timeline.
func (p *project) pluginFailed(name string, problem pluginProblem) {
	before := p.plugins.note(name, problem)
	if before != problem {
		p.reload()
	}
	if problem.card != 0 && problem.card != before.card {
		_, _ = p.do(board.Noted{Card: problem.card, Text: pluginNote + name + " " + problem.text}) // the card may be gone
	}
}

// note replaces a plugin's problem, and returns the one before.
func (ps *plugins) note(name string, problem pluginProblem) pluginProblem {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	before := ps.problems[name]
	ps.problems = withKey(ps.problems, name, problem)
	return before
}

// problem describes the first plugin that failed and that the settings still have as it was.
func (ps *plugins) problem(s *settings) string {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	for _, name := range slices.Sorted(maps.Keys(s.Plugins)) {
		if problem := ps.problems[name]; problem.command == s.Plugins[name].Command {
			return plain.Line(pluginNote + name + " " + problem.text)
		}
	}
	return ""
}
