package term

// control carries out a C0 control character.
func (t *Terminal) control(b byte) {
	switch b {
	case esc:
		p := &t.parser
		p.state, p.malformed, p.intermediate = inEscape, false, 0
		return // t.last stays, for REP
	case can, sub:
		t.parser.state = inText
	case '\b':
		t.setColumn(t.cur.x - 1)
	case '\t':
		t.tab(1, +1)
	case '\n', '\v', '\f':
		t.lineFeed()
		if t.has(newline) {
			t.setColumn(0)
		}
	case '\r':
		t.setColumn(0)
	case 0x0e: // SO
		t.cur.charset = 1
	case 0x0f: // SI
		t.cur.charset = 0
	}
	t.last = 0
}

// escape carries out an escape sequence other than CSI.
func (t *Terminal) escape(final byte) {
	p := &t.parser
	switch p.intermediate {
	case 0:
	case '(', ')':
		t.cur.lineDrawing[p.intermediate-'('] = final == '0'
		return
	case '#':
		if final == '8' {
			t.alignmentTest()
		}
		return
	default:
		return
	}
	switch final {
	case ']':
		p.state, p.text = inOSC, p.text[:0]
	case 'P':
		p.state, p.text = inDCS, p.text[:0]
	case '=', '>': // DECKPAM, DECKPNM
		t.setMode(keypad, final == '=')
	case 'X', '^', '_':
		p.state = inOtherString
	case '7': // DECSC
		t.saveCursor()
	case '8': // DECRC
		t.restoreCursor()
	case 'D': // IND
		t.lineFeed()
	case 'E': // NEL
		t.lineFeed()
		t.setColumn(0)
	case 'H': // HTS
		t.tabs.set(t.cur.x, true)
	case 'M': // RI
		t.reverseLineFeed()
	case 'c': // RIS
		t.fullReset()
	}
}

// csi carries out a control sequence.
func (t *Terminal) csi(final byte) {
	p := &t.parser
	if p.prefix != 0 || p.intermediate != 0 {
		t.extendedCSI(final)
		return
	}
	n := p.amount(0)
	switch final {
	case 'm': // SGR
		t.cur.pen.apply(p)
		t.penID = unknownStyle
	case 'A': // CUU
		t.moveRows(-n)
	case 'B', 'e': // CUD, VPR
		t.moveRows(n)
	case 'C', 'a': // CUF, HPR
		t.setColumn(t.cur.x + n)
	case 'D': // CUB
		t.setColumn(t.cur.x - n)
	case 'E': // CNL
		t.moveRows(n)
		t.setColumn(0)
	case 'F': // CPL
		t.moveRows(-n)
		t.setColumn(0)
	case 'G', '`': // CHA, HPA
		t.setColumn(n - 1)
	case 'H', 'f': // CUP, HVP
		t.moveTo(p.amount(1)-1, n-1)
	case 'd': // VPA
		t.moveTo(t.cur.x, n-1)
	case 'I': // CHT
		t.tab(n, +1)
	case 'Z': // CBT
		t.tab(n, -1)
	case 'g': // TBC
		t.clearTabs(p.arg(0))
	case 'J': // ED
		t.eraseInDisplay(p.arg(0))
	case 'K': // EL
		t.eraseInLine(p.arg(0))
	case 'X': // ECH
		t.cur.atEdge = false
		t.screen.fill(t.cur.y, t.cur.x, min(t.cur.x+n, t.cols), t.blank())
	case '@': // ICH
		t.cur.atEdge = false
		t.screen.insertCells(t.cur.y, t.cur.x, n, t.blank())
	case 'P': // DCH
		t.cur.atEdge = false
		t.screen.deleteCells(t.cur.y, t.cur.x, n, t.blank())
	case 'L': // IL
		t.shiftLines(t.pushDown, n)
	case 'M': // DL
		t.shiftLines(t.pullUp, n)
	case 'S': // SU
		t.scrollUp(n)
	case 'T': // SD
		t.pushDown(t.top, n)
	case 'b': // REP
		t.repeat(n)
	case 'r': // DECSTBM
		t.setMargins(n, p.arg(1))
	case 's': // SCOSC
		t.saveCursor()
	case 'u': // SCORC
		t.restoreCursor()
	case 'h', 'l': // SM, RM
		t.setModes(final == 'h')
	case 'c': // DA1: a VT220 with colour
		if p.arg(0) == 0 {
			t.reply("\x1b[?62;22c")
		}
	case 'n': // DSR
		t.reportStatus()
	case 't': // XTWINOPS
		t.reportSize(n)
	}
}

// extendedCSI carries out a control sequence with a prefix or an intermediate.
func (t *Terminal) extendedCSI(final byte) {
	p := &t.parser
	name := make([]byte, 0, 3)
	for _, b := range [...]byte{p.prefix, p.intermediate, final} {
		if b != 0 {
			name = append(name, b)
		}
	}
	switch n := p.arg(0); string(name) {
	case "?h", "?l": // DECSET, DECRST
		t.setModes(final == 'h')
	case "$p", "?$p": // DECRQM
		t.reportMode(n)
	case "?J": // DECSED
		t.eraseInDisplay(n)
	case "?K": // DECSEL
		t.eraseInLine(n)
	case "?n": // DECXCPR
		t.reportStatus()
	case "!p": // DECSTR
		t.softReset()
	case " q": // DECSCUSR
		if n <= 6 {
			t.cursorStyle = n
		}
	case ">c": // DA2
		if n == 0 {
			t.reply("\x1b[>1;10;0c")
		}
	case ">q": // XTVERSION
		t.reply("\x1bP>|slipway\x1b\\")
	case ">m": // XTMODKEYS
		if n == 4 || p.count == 1 && n == 0 {
			t.otherKeys = p.arg(1)
		}
	case ">n": // XTMODKEYS, off
		if n == 4 {
			t.otherKeys = 0
		}
	case "?m": // XTQMODKEYS
		if n == 4 {
			t.reply("\x1b[>4;%dm", t.otherKeys)
		}
	case "?u":
		t.reply("\x1b[?%du", t.screen.keyboard.flags)
	case ">u":
		t.screen.keyboard.push(n)
	case "<u":
		t.screen.keyboard.pop(p.amount(0))
	case "=u":
		t.screen.keyboard.change(n, p.amount(1))
	}
}
