package term

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

const maxLinkBytes = 2083 // as in other terminals

// osc carries out an operating system command. Those that would reach outside
// the pane, such as setting the clipboard, are ignored.
func (t *Terminal) osc(command string) {
	code, text, ok := strings.Cut(command, ";")
	switch {
	case !ok:
	case code == "0" || code == "2":
		t.title = withoutControls(text, "")
	case code == "8":
		_, target, _ := strings.Cut(text, ";")
		t.cur.pen.link = safeLink(target)
		t.penID = unknownStyle
	case code == "4":
		t.reportPalette(text)
	case code == "10" || code == "11" || code == "12":
		t.reportHostColors(10+int(code[1]-'0'), text)
	case code == "7501" && text == "?":
		t.reply("\x1b]7501;?\x1b\\")
	case code == "7501":
		if len(t.status) == maxStatusRecords {
			t.status = slices.Delete(t.status, 0, 1)
		}
		t.status = append(t.status, withoutControls(text, ""))
	}
}

// withoutControls returns text as valid UTF-8 with no controls but those in keep.
func withoutControls(text, keep string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && !strings.ContainsRune(keep, r) {
			return -1
		}
		return r
	}, text)
}

// safeLink returns target in printable ASCII, or "" if it is not a web or file link.
func safeLink(target string) string {
	scheme, _, ok := strings.Cut(target, "://")
	if !ok || !slices.Contains([]string{"http", "https", "file"}, strings.ToLower(scheme)) {
		return ""
	}
	link := make([]byte, 0, len(target))
	for _, b := range []byte(target) {
		if b > ' ' && b < del {
			link = append(link, b)
		} else {
			link = fmt.Appendf(link, "%%%02X", b)
		}
	}
	if len(link) > maxLinkBytes {
		return ""
	}
	return string(link)
}
