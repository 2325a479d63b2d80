package term

// AppendMain appends the scrollback and the main screen, even while that is
// hidden, in the form of AppendRow. Rows that wrapped are joined, and each line
// ends in a newline.
func (t *Terminal) AppendMain(dst []byte) []byte {
	for y := -t.history.len(); y < 0; y++ {
		dst = appendJoined(dst, t.history.at(y))
	}
	return t.appendScreen(dst, t.main)
}

// AppendAlt is AppendMain for the alternate screen, if that is shown.
func (t *Terminal) AppendAlt(dst []byte) []byte {
	if !t.AltScreen() {
		return dst
	}
	return t.appendScreen(dst, t.screen)
}

func (t *Terminal) appendScreen(dst []byte, s *screen) []byte {
	used := s.usedRows()
	for y, r := range s.rows[:used] {
		l := t.pack(s, r)
		l.wrapped = l.wrapped && y < used-1
		dst = appendJoined(dst, l)
	}
	return dst
}

func appendJoined(dst []byte, l line) []byte {
	dst = append(dst, l.data...)
	if !l.wrapped {
		return append(dst, '\n')
	}
	for range l.padding {
		dst = append(dst, ' ')
	}
	return dst
}
