package claude

import (
	"cmp"
	"strings"

	"slipway/agent"
)

type phase int

const (
	idle phase = iota
	// opening: the launch's prompt has not been taken up yet.
	opening
	working
	paused
	interrupted
	// stirring: a record says that an agent which was cut short works again, and
	// no hook has said so yet.
	stirring
)

// turn merges hooks and status records into events.
//
// Claude Code waits for its hooks, StopFailure aside, so they are not late, and
// they alone begin and end turns. Records come in order but can lag behind any
// number of hooks. So a record counts only as a change from the one before it,
// and only for what no hook tells: Esc, and a dialog's opening and closing.
type turn struct {
	phase    phase
	blocked  bool
	activity string
	// state is that of the latest record, and empty if Claude Code sends none.
	state state
	// settling: a turn has ended, and the record that says what followed is due.
	settling bool
}

func (t *turn) hook(h hook, isReminder bool) []agent.Event {
	switch {
	case h.Event == preToolUse:
		return t.useTool(h)
	case h.Subagent != "":
		return nil
	case h.Event == sessionStart && h.Source == "startup":
		// A conversation cannot be resumed before its first message.
		return event(agent.Started, "")
	case h.Event == sessionStart && h.Source != "compact":
		return []agent.Event{{Kind: agent.Started, Conversation: h.Session}}
	case h.Event == userPromptSubmit:
		return t.prompt(h, isReminder)
	case h.Event == stop && len(h.BackgroundTasks) > 0:
		return t.end(paused, agent.TurnPaused, "")
	case h.Event == stop:
		return t.end(idle, agent.TurnEnded, h.LastMessage)
	case h.Event == stopFailure:
		cause, text := h.failure()
		events := t.end(idle, agent.TurnFailed, text)
		events[0].Cause = cause
		return events
	}
	return nil
}

func (t *turn) prompt(h hook, isReminder bool) []agent.Event {
	byUser := t.phase != opening && !isReminder
	t.phase, t.blocked, t.activity = working, false, ""
	if strings.HasPrefix(h.Prompt, "<task-notification>") {
		return event(agent.Working, "")
	}
	return []agent.Event{{Kind: agent.Prompted, Conversation: h.Session, ByUser: byUser}}
}

func (t *turn) useTool(h hook) []agent.Event {
	// Esc may have overtaken the hook, and a subagent may outlast the turn.
	if t.phase == interrupted || h.Subagent != "" && t.phase != working {
		return nil
	}
	t.phase, t.activity = working, h.activity()
	if t.blocked && t.state == stateBlocked {
		return nil
	}
	t.blocked = false
	return event(agent.Working, t.activity)
}

func (t *turn) end(next phase, kind agent.EventKind, text string) []agent.Event {
	t.phase, t.blocked, t.settling = next, false, t.state != ""
	return event(kind, text)
}

// record is told whether a message is on its way, which a dialog would hold up.
func (t *turn) record(r record, messageWaits bool) []agent.Event {
	wasBusy, wasBlocked := t.state == stateWorking || t.blocked, t.blocked
	t.state, t.blocked, t.settling = r.state, false, false
	switch {
	case r.state == stateBlocked:
		// A background task may ask while the turn is paused.
		t.blocked = wasBlocked || messageWaits || !t.isOver() || t.phase == paused && r.kind != ""
		if t.blocked {
			return event(agent.Blocked, cmp.Or(r.message, "dialog open"))
		}
	// A turn that runs to its end is "done", never "idle".
	case t.phase == working && r.state == stateIdle && wasBusy,
		t.phase == stirring && r.state != stateWorking:
		t.phase = interrupted
		return event(agent.Interrupted, "")
	case wasBlocked && t.phase == paused:
		return event(agent.TurnPaused, "")
	case r.state == stateWorking && (t.phase == interrupted || wasBlocked && t.phase == idle):
		t.phase = stirring
		return event(agent.Working, "")
	case wasBlocked && t.isOver():
		// The user turned the waiting message down.
		return event(agent.Interrupted, "")
	case wasBlocked:
		return event(agent.Working, t.activity)
	}
	return nil
}

// current is the event that says where the turn stands once a request is gone.
func (t *turn) current() agent.Event {
	switch {
	case t.phase == paused:
		return agent.Event{Kind: agent.TurnPaused}
	case t.isOver():
		return agent.Event{Kind: agent.Interrupted}
	}
	return agent.Event{Kind: agent.Working, Text: t.activity}
}

func (t *turn) isOver() bool {
	return t.phase == idle || t.phase == paused || t.phase == interrupted
}

// resting reports whether no turn or dialog is known to be under way.
func (t *turn) resting() bool {
	return t.isOver() && !t.blocked && t.state != stateBlocked
}

func event(kind agent.EventKind, text string) []agent.Event {
	return []agent.Event{{Kind: kind, Text: text}}
}
