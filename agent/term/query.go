package term

import (
	"encoding/hex"
	"fmt"
	"strings"
)

// No answer repeats text from its query, or a file shown with cat could type
// into the shell.

// reportStatus answers DSR.
func (t *Terminal) reportStatus() {
	switch p := &t.parser; {
	case p.arg(0) == 5 && p.prefix == 0:
		t.reply("\x1b[0n")
	case p.arg(0) == 6:
		y := t.cur.y
		if t.cur.origin {
			y = max(y-t.top, 0)
		}
		t.reply("\x1b[%s%d;%dR", p.privateMark(), y+1, t.cur.x+1)
	case p.arg(0) == 996 && p.prefix == '?':
		t.reportScheme()
	}
}

// privateMark is the prefix that an answer repeats from its query.
func (p *parser) privateMark() string {
	if p.prefix == '?' {
		return "?"
	}
	return ""
}

// reportSize answers XTWINOPS.
func (t *Terminal) reportSize(which int) {
	switch which {
	case 14, 15, 16: // in pixels, where 0 is unknown, as for a PTY
		t.reply("\x1b[%d;0;0t", which-10)
	case 18, 19:
		t.reply("\x1b[%d;%d;%dt", which-10, t.rows, t.cols)
	}
}

// dcs carries out a device control string.
func (t *Terminal) dcs(command string) {
	if name, ok := strings.CutPrefix(command, "$q"); ok {
		t.reportSetting(name)
	} else if names, ok := strings.CutPrefix(command, "+q"); ok {
		t.reportCapabilities(names)
	}
}

// reportSetting answers DECRQSS.
func (t *Terminal) reportSetting(name string) {
	var setting string
	switch name {
	case "m":
		setting = "0" + strings.TrimLeft(t.cur.pen.sgr(), "\x1b[0")
	case "r":
		setting = fmt.Sprintf("%d;%dr", t.top+1, t.bottom+1)
	case " q":
		setting = fmt.Sprintf("%d q", t.cursorStyle)
	default:
		t.reply("\x1bP0$r\x1b\\")
		return
	}
	t.reply("\x1bP1$r%s\x1b\\", setting)
}

// reportCapabilities answers XTGETTCAP, up to the first unknown name.
func (t *Terminal) reportCapabilities(names string) {
	for encoded := range strings.SplitSeq(names, ";") {
		name, err := hex.DecodeString(encoded)
		value := capability(string(name))
		if err != nil || value == "" {
			t.reply("\x1bP0+r\x1b\\")
			return
		}
		t.reply("\x1bP1+r%X=%X\x1b\\", name, value)
	}
}

// capability knows what programs cannot learn from xterm-256color's terminfo,
// and the little that they ask anyway.
func capability(name string) string {
	switch name {
	case "TN", "name":
		return "xterm-256color"
	case "Co", "colors":
		return "256"
	case "RGB":
		return "8"
	case "Smulx":
		return "\x1b[4:%p1%dm"
	}
	return ""
}
