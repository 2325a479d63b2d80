package term

// mode is a set of the on/off modes.
type mode uint32

const (
	insert mode = 1 << iota
	newline
	cursorKeys
	keypad
	autowrap
	showCursor
	mousePresses
	mouseClicks
	mouseDrags
	mouseMoves
	mouseUTF8
	mouseSGR
	mouseDecimal
	focusEvents
	bracketedPaste
	synchronized
	schemeEvents

	defaultModes  = autowrap | showCursor
	mouseTracking = mousePresses | mouseClicks | mouseDrags | mouseMoves
)

// The private modes that are more than a bit in a set.
const (
	modeOrigin          = 6
	modeAltScreen       = 47
	modeAltScreenClear  = 1047
	modeSaveCursor      = 1048
	modeAltScreenCursor = 1049
	modeGraphemes       = 2027
)

func (t *Terminal) has(m mode) bool { return t.modes&m != 0 }

func ansiMode(n int) mode {
	switch n {
	case 4:
		return insert
	case 20:
		return newline
	}
	return 0
}

func privateMode(n int) mode {
	switch n {
	case 1:
		return cursorKeys
	case 7:
		return autowrap
	case 9:
		return mousePresses
	case 25:
		return showCursor
	case 66:
		return keypad
	case 1000:
		return mouseClicks
	case 1002:
		return mouseDrags
	case 1003:
		return mouseMoves
	case 1004:
		return focusEvents
	case 1005:
		return mouseUTF8
	case 1006:
		return mouseSGR
	case 1015:
		return mouseDecimal
	case 2004:
		return bracketedPaste
	case 2026:
		return synchronized
	case 2031:
		return schemeEvents
	}
	return 0
}

func (t *Terminal) setModes(on bool) {
	p := &t.parser
	for i := range p.count {
		if p.prefix == '?' {
			t.setPrivateMode(p.arg(i), on)
		} else {
			t.setMode(ansiMode(p.arg(i)), on)
		}
	}
}

func (t *Terminal) setMode(m mode, on bool) {
	if m&mouseTracking != 0 {
		t.modes &^= mouseTracking // they are one setting
	}
	t.modes &^= m
	if on {
		t.modes |= m
	}
}

func (t *Terminal) setPrivateMode(n int, on bool) {
	switch n {
	case modeOrigin:
		t.cur.origin = on
		t.moveTo(0, 0)
	case modeAltScreen, modeAltScreenClear:
		t.showAltScreen(on)
	case modeSaveCursor:
		if on {
			t.saveCursor()
		} else {
			t.restoreCursor()
		}
	case modeAltScreenCursor:
		t.switchWithCursor(on)
	default:
		t.setMode(privateMode(n), on)
	}
}

// switchWithCursor is mode 1049. Leaving without ever having entered does not
// move the cursor, or the next text would overwrite the top of the screen.
func (t *Terminal) switchWithCursor(on bool) {
	if on {
		t.saveCursor()
		t.switched = t.switched || !t.AltScreen()
	}
	t.showAltScreen(on)
	if !on && t.switched {
		origin := t.cur.origin
		t.restoreCursor()
		t.cur.origin = origin
	}
}

// showAltScreen switches screens. The alternate one exists only while shown.
func (t *Terminal) showAltScreen(on bool) {
	switch {
	case on == t.AltScreen():
	case on:
		t.screen = newScreen(t.cols, t.rows)
		t.screen.saved = t.altSaved.within(t.cols, t.rows)
		t.margins, t.mainMargins = margins{0, t.rows - 1}, t.margins
		t.eraseRows(0, t.rows)
	default:
		t.screen, t.altSaved, t.margins = t.main, t.screen.saved, t.mainMargins
	}
	t.penID = unknownStyle
}

// reportMode answers DECRQM.
func (t *Terminal) reportMode(n int) {
	const unknown, set, reset, alwaysSet = 0, 1, 2, 3
	state := unknown
	known := func(on bool) {
		if state = reset; on {
			state = set
		}
	}
	switch private := t.parser.prefix == '?'; {
	case !private:
		if m := ansiMode(n); m != 0 {
			known(t.has(m))
		}
	case n == modeGraphemes:
		state = alwaysSet
	case n == modeOrigin:
		known(t.cur.origin)
	case n == modeAltScreen || n == modeAltScreenClear || n == modeAltScreenCursor:
		known(t.AltScreen())
	case privateMode(n) != 0:
		known(t.has(privateMode(n)))
	}
	t.reply("\x1b[%s%d;%d$y", t.parser.privateMark(), n, state)
}
