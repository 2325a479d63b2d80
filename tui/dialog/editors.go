package dialog

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"slipway/board"
	"slipway/internal/api"
	"slipway/tui/look"
)

// Capture takes one idea after another.
type Capture struct {
	draft
	title *field
	added string
}

// NewCapture returns an empty capture box.
func NewCapture() *Capture { return &Capture{title: newField("What should be done?", true)} }

// Added empties the box for the next idea.
func (c *Capture) Added(card api.Card) {
	c.title.area.Reset()
	c.refusal, c.added = nil, look.Good.On(fmt.Sprintf("✓ Added #%d ", card.ID))+card.Title
}

func (c *Capture) Update(msg tea.Msg) Action {
	switch key := keyOf(msg); {
	case key == "esc", key == "enter" && c.title.blank():
		return Close{}
	case key == "enter":
		return Create{Title: c.title.text(), Column: board.Ideas}
	}
	c.refusal = c.title.update(msg)
	return nil
}

func (c *Capture) view(width, _ int) box {
	b := box{title: "New idea", width: min(width, usualWidth), hints: []look.Hint{{Key: "enter", Does: "add"}, {Key: "esc", Does: "close"}}}
	c.title.draw(&b, 2, true)
	b.lines = append(b.lines, c.remarks(b.width)...)
	if c.added != "" && c.refusal == nil {
		b.lines = append(b.lines, "", c.added)
	}
	return b
}

// form writes a new card, or changes one.
type form struct {
	draft
	// card is 0 for a new one.
	card               int
	title, body, focus *field
	// The texts as the fields first held them. A field has spaces for tabs, so
	// one that was not touched is not saved.
	oldTitle, oldBody string
}

func newForm() *form {
	f := &form{title: newField("What should be done?", true), body: newField("Anything that the agent should know.", false)}
	f.focus = f.title
	return f
}

// NewCard returns an empty form.
func NewCard() Editor { return newForm() }

// EditCard returns a form with a card in it.
func EditCard(d api.Detail) (Editor, error) {
	if strings.Count(d.Body, "\n") >= maxLines {
		return nil, fmt.Errorf("the body of #%d is over 10,000 lines, which is too long to edit here", d.ID)
	}
	f := newForm()
	f.title.area.SetValue(d.Title)
	f.body.area.SetValue(d.Body)
	f.card, f.oldTitle, f.oldBody = d.ID, f.title.text(), f.body.text()
	return f, nil
}

func (f *form) Update(msg tea.Msg) Action {
	key := keyOf(msg)
	if f.leaves(key, f.title.text() != f.oldTitle || f.body.text() != f.oldBody) {
		return Close{}
	}
	switch {
	case key == "ctrl+s", key == "ctrl+enter":
		return f.save(board.Ideas)
	case key == "ctrl+r" && f.card == 0:
		return f.save(board.Queue)
	case f.focus == f.title && slices.Contains([]string{"tab", "shift+tab", "enter"}, key):
		f.focus = f.body
	case key == "tab", key == "shift+tab":
		f.focus = f.title
	default:
		f.refusal = f.focus.update(msg)
	}
	return nil
}

func (f *form) save(column board.Column) Action {
	title, body := f.title.text(), f.body.text()
	switch {
	case f.title.blank():
		f.refusal, f.focus = errors.New("a card needs a title"), f.title
		return nil
	case f.card == 0:
		return Create{Title: title, Body: body, Column: column}
	case title == f.oldTitle && body == f.oldBody:
		return Close{}
	}
	edit := Edit{Card: f.card}
	if title != f.oldTitle {
		edit.Title = &title
	}
	if body != f.oldBody {
		edit.Body = &body
	}
	return edit
}

func (f *form) view(width, height int) box {
	b := box{title: "New card", width: min(width, usualWidth)}
	b.hints = []look.Hint{{Key: "ctrl+s", Does: "add to Ideas"}, {Key: "ctrl+r", Does: "queue it"}}
	if f.card != 0 {
		b.title, b.hints = fmt.Sprintf("Edit #%d", f.card), []look.Hint{{Key: "ctrl+s", Does: "save"}}
	}
	b.hints = append(b.hints, look.Hint{Key: "tab", Does: "other field"}, look.Hint{Key: "esc", Does: "cancel"})
	remarks := f.remarks(b.width)
	b.lines = append(b.lines, look.Faint.On("Title"))
	f.title.draw(&b, 2, f.focus == f.title)
	b.lines = append(b.lines, "", look.Faint.On("Body"))
	f.body.draw(&b, min(max(height/3, 8), height-len(b.lines)-len(remarks)), f.focus == f.body)
	b.lines = append(b.lines, remarks...)
	return b
}

// reply answers a card's question, or requests changes.
type reply struct {
	draft
	card *api.Card
	text *field
	// top is the first line in view of a long question.
	top int
}

// Reply returns the box that suits a card.
func Reply(c *api.Card) Editor {
	placeholder := "What should change?"
	if c.Waiting == board.ReasonQuestion {
		placeholder = "Your answer"
	}
	return &reply{card: c, text: newField(placeholder, false)}
}

func (r *reply) Update(msg tea.Msg) Action {
	key, options := keyOf(msg), r.card.Options
	chosen := slices.Index(options, r.text.text())
	typed := chosen < 0 && !r.text.blank()
	if r.leaves(key, typed) {
		return Close{}
	}
	request := api.TextRequest{Card: r.card.ID, Text: r.text.text()}
	choosing := len(options) > 0 && !typed
	switch {
	case key == "enter" && r.text.blank():
	case key == "enter" && r.card.Waiting == board.ReasonQuestion:
		return Answer(request)
	case key == "enter":
		return Revise(request)
	case choosing && (key == "down" || key == "tab"):
		r.text.area.SetValue(options[(chosen+1)%len(options)])
	case choosing && (key == "up" || key == "shift+tab"):
		r.text.area.SetValue(options[(max(chosen, 0)+len(options)-1)%len(options)])
	case key == "pgdown":
		r.top += 3
	case key == "pgup":
		r.top = max(r.top-3, 0)
	default:
		r.refusal = r.text.update(msg)
	}
	return nil
}

func (r *reply) view(width, height int) box {
	c := r.card
	b := box{title: fmt.Sprintf("Request changes to #%d", c.ID), width: min(width, usualWidth), hints: []look.Hint{{Key: "enter", Does: "send"}}}
	about, rows := look.Plain.Wrap(c.Title, b.width), 5
	if c.Waiting == board.ReasonQuestion {
		b.title, about, rows = fmt.Sprintf("Answer #%d", c.ID), paragraphs(look.Bold.Wrap(c.Note, b.width), r.options(b.width)), 3
	}
	if len(c.Options) > 0 {
		b.hints = append(b.hints, look.Hint{Key: "↑↓", Does: "choose"})
	}
	remarks := r.remarks(b.width)
	room := max(height-rows-len(remarks)-1, 1)
	if len(about) > room {
		b.hints = append(b.hints, look.Hint{Key: "pgdn", Does: "read on"})
	}
	r.top = max(min(r.top, len(about)-room), 0)
	b.lines = slices.Concat(about[r.top:min(r.top+room, len(about))], []string{""})
	r.text.draw(&b, min(rows, height-len(b.lines)-len(remarks)), true)
	b.lines = append(b.lines, remarks...)
	b.hints = append(b.hints, look.Hint{Key: "ctrl+j", Does: "new line"}, look.Hint{Key: "esc", Does: "cancel"})
	return b
}

func (r *reply) options(width int) (lines []string) {
	for _, option := range r.card.Options {
		mark, style := look.Faint.On("○ "), look.Plain
		if option == r.text.text() {
			mark, style = look.Active.On("● "), look.Active
		}
		lines = append(lines, look.Hang(mark, style.Wrap(option, width-2))...)
	}
	return lines
}
