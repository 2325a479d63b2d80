package paint

import (
	"bytes"
	"image/color"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"slipway/tui/look"
)

// askColors is never waited for: the answers come as input, if at all.
const askColors = ansi.RequestForegroundColor + ansi.RequestBackgroundColor

// Colors is the message that the terminal has said what its colours are.
type Colors struct{ Foreground, Background color.RGBA }

// hearColors takes the terminal's messages about its colours, and returns what the program should get.
func (t *terminal) hearColors(msg tea.Msg) tea.Msg {
	switch msg := msg.(type) {
	case uv.DarkColorSchemeEvent, uv.LightColorSchemeEvent:
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.cooked != nil {
			_, _ = t.out.Write([]byte(askColors))
		}
	case tea.ForegroundColorMsg:
		t.foreground = msg.Color
	case tea.BackgroundColorMsg:
		if msg.Color == nil {
			break
		}
		if t.light == msg.IsDark() {
			t.light = !t.light
			t.painter.forget()
		}
		text := t.foreground
		if text == nil && t.light {
			text = color.Black
		} else if text == nil {
			text = color.White
		}
		return Colors{color.RGBAModel.Convert(text).(color.RGBA), color.RGBAModel.Convert(msg.Color).(color.RGBA)}
	}
	return msg
}

// adapt does what the profile's writer leaves undone.
func (t *terminal) adapt(output []byte) []byte {
	profile := t.out.Profile
	if profile < colorprofile.TrueColor && (bytes.Contains(output, []byte(";58;")) || bytes.Contains(output, []byte(";4:"))) {
		output = restyle(output, "\x1b[0", plainUnderline)
	}
	if t.light && profile >= colorprofile.ANSI {
		output = restyle(output, look.Opening, func(attribute string) string { return darken(attribute, profile) })
	}
	return output
}

// plainUnderline drops an underline's colour, which has no 16-colour form, and
// its shape, which the writer would turn into a second attribute.
func plainUnderline(attribute string) string {
	switch {
	case strings.HasPrefix(attribute, ";58;"):
		return ""
	case strings.HasPrefix(attribute, ";4:"):
		return string(look.Underline)
	}
	return attribute
}

// darken replaces the board's own yellow, cyan and green, which many palettes
// leave unreadable on white. An agent's colours stay as they are.
func darken(attribute string, profile colorprofile.Profile) string {
	switch style, few := look.Style(attribute), profile < colorprofile.ANSI256; {
	case style == look.Attention && few:
		return ";35"
	case style == look.Active && few:
		return ";34"
	case style == look.Attention:
		return ";38;5;130"
	case style == look.Active:
		return ";38;5;24"
	case style == look.Good && !few:
		return ";38;5;28"
	}
	return attribute
}

// restyle changes each attribute, such as ";1" or ";38;5;9", of the styles that have an opening.
func restyle(output []byte, opening string, change func(attribute string) string) []byte {
	out := make([]byte, 0, len(output)*2)
	for {
		before, after, found := bytes.Cut(output, []byte(opening+";"))
		if out = append(out, before...); !found {
			return out
		}
		end := max(bytes.IndexByte(after, 'm'), 0)
		out, output = append(out, opening...), after[end:]
		for rest := strings.Split(string(after[:end]), ";"); len(rest) > 0; {
			n := 1
			if len(rest) > 2 && (rest[0] == "38" || rest[0] == "48" || rest[0] == "58") {
				if n = 3; rest[1] == "2" {
					n = min(5, len(rest))
				}
			}
			out, rest = append(out, change(";"+strings.Join(rest[:n], ";"))...), rest[n:]
		}
	}
}
