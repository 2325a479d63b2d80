package term

import (
	imagecolor "image/color"
	"slices"
	"strings"
	"testing"
)

func feed(t *Terminal, input string) *Terminal {
	_, _ = t.Write([]byte(input))
	return t
}

func row0(t *Terminal) string { return string(t.AppendRow(nil, 0)) }

// allText returns the scrollback and the screen, with "|" between rows.
func allText(t *Terminal) string {
	var rows []string
	for y := -t.History(); y < t.rows; y++ {
		rows = append(rows, t.RowText(y))
	}
	return strings.TrimRight(strings.Join(rows, "|"), "|")
}

const fourRows = "a\r\nb\r\nc\r\nd"

func TestScreen(t *testing.T) {
	tests := []struct {
		name, input, want string
		x, y              int
	}{
		{"text", "ab\r\ncd", "ab|cd", 2, 1},
		{"line feed keeps the column", "ab\ncd", "ab|  cd", 4, 1},
		{"newline mode", "\x1b[20hab\ncd", "ab|cd", 2, 1},
		{"a full row does not wrap yet", "0123456789\r\nx", "0123456789|x", 1, 1},
		{"wrap", "0123456789ab", "0123456789|ab", 2, 1},
		{"no wrap", "\x1b[?7l0123456789ab", "012345678b", 9, 0},
		{"erase at the edge keeps the last character", "0123456789\x1b[Kx", "0123456789|x", 1, 1},
		{"backspace", "ab\b\b\bx", "xb", 1, 0},
		{"scroll", fourRows + "\r\ne", "b|c|d|e", 1, 3},
		{"moves", "\x1b[3;4Ha\x1b[Ab\x1b[3Dc\x1b[2Bd\x1b[2Ce", "|  c b|   a|   d  e", 7, 3},
		{"moves are clamped", "\x1b[99;99Hx\x1b[99A\x1b[99Dy", "y|||         x", 1, 0},
		{"absolute row and column", "\x1b[3d\x1b[5Gx\x1b[Fy\x1b[2Ez", "|y|    x|z", 1, 3},
		{"tabs", "a\tb\tc", "a       bc", 9, 0},
		{"own tab stops", "\x1b[3g\x1b[4G\x1bH\x1b[7G\x1bH\r\x1b[2Ia\x1b[2Zb", "   b  a", 4, 0},
		{"one tab stop cleared", "\t\x1b[g\r\tx", "         x", 9, 0},
		{"erase right", "abcde\x1b[3G\x1b[K", "ab", 2, 0},
		{"erase left", "abcde\x1b[3G\x1b[1K", "   de", 2, 0},
		{"erase line", "abcde\x1b[2K", "", 5, 0},
		{"erase below", fourRows + "\x1b[2;2H\x1b[J", "a|b", 1, 1},
		{"erase above", fourRows + "\x1b[2;1H\x1b[1J", "||c|d", 0, 1},
		{"erase all", fourRows + "\x1b[2J", "", 1, 3},
		{"erase characters", "abcde\x1b[2G\x1b[2X", "a  de", 1, 0},
		{"insert characters", "0123456789\x1b[2G\x1b[3@", "0   123456", 1, 0},
		{"delete characters", "abcde\x1b[2G\x1b[2P", "ade", 1, 0},
		{"insert mode", "abc\r\x1b[4hxy\x1b[4lz", "xyzbc", 3, 0},
		{"insert lines", fourRows + "\x1b[2;2H\x1b[L", "a||b|c", 0, 1},
		{"delete lines", fourRows + "\x1b[2;2H\x1b[2M", "a|d", 0, 1},
		{"lines outside the region", fourRows + "\x1b[2;3r\x1b[L\x1b[M", "a|b|c|d", 0, 0},
		{"region scrolls", fourRows + "\x1b[2;3r\x1b[3H\nx", "a|c|x|d", 1, 2},
		{"region scrolls back", fourRows + "\x1b[2;3r\x1b[2H\x1bMx", "a|x|b|d", 1, 1},
		{"scroll up", fourRows + "\x1b[2;4r\x1b[2S", "a|d", 0, 0},
		{"scroll down", fourRows + "\x1b[1;3r\x1b[9T", "|||d", 0, 0},
		{"no scroll below the region", fourRows + "\x1b[1;2r\x1b[4H\nx", "a|b|c|x", 1, 3},
		{"backward region is ignored", "ab\x1b[3;2rc", "abc", 3, 0},
		{"origin mode", "\x1b[2;3r\x1b[?6ha\x1b[9;2Hb", "|a| b", 2, 2},
		{"repeat", "a\x1b[3b世\x1b[b", "aaaa世世", 8, 0},
		{"nothing to repeat", "a\r\n\x1b[3b", "a", 0, 1},
		{"line drawing", "\x1b(0lqk\x1b(Bq\x1b)0\x0ex\x0fx", "┌─┐q│x", 6, 0},
		{"save and restore", "ab\x1b7\x1b[3;3H\x1b(0\x1b8q\x1b[s\r\x1b[ur", "abqr", 4, 0},
		{"alternate screen", "main\x1b[?1049h\x1b[Halt", "alt", 3, 0},
		{"back from it", "main\x1b[?1049h\x1b[3Halt\x1b7\x1b[?1049l!", "main!", 5, 0},
		{"old alternate screen", "main\x1b[?47h\x1b[2Halt\x1b[?47l", "main", 3, 1},
		{"its saved cursor outlives it", "\x1b[?47h\x1b[2;3H\x1b7\x1b[?47l\x1b[H\x1b[?47h\x1b8x", "|  x", 3, 1},
		{"its region ends with it", fourRows + "\x1b[?1049h\x1b[1;2r\x1b[?1049l\r\ne", "b|c|d|e", 1, 3},
		{"leaving it unentered", "ab\x1b[?1049lc", "abc", 3, 0},
		{"restoring does not wrap", "0123456789\x1b7\x1b8x", "012345678x", 9, 0},
		{"alignment test", "\x1b[2;3r\x1b#8\x1b[2H\x1b[J", "EEEEEEEEEE", 0, 1},
		{"full reset", "a\x1b[2;3r\x1b[?6h\x1b(0\x1b[?1049h\x1bcq", "q", 1, 0},
		{"soft reset", "ab\r\x1b[4h\x1b(0\x1b[!pq", "qb", 1, 0},

		{"wide", "世界x", "世界x", 5, 0},
		{"wide wraps whole", "012345678世", "012345678|世", 2, 1},
		{"left half overwritten", "世界\rx", "x 界", 1, 0},
		{"right half overwritten", "世界\x1b[2Gx", " x界", 2, 0},
		{"half deleted", "世界\r\x1b[P", " 界", 0, 0},
		{"half pushed off", "01234567世\r\x1b[@", " 01234567", 0, 0},
		{"combining mark", "e\u0301x", "e\u0301x", 2, 0},
		{"mark after a colour", "e\x1b[31m\u0301x", "e\u0301x", 2, 0},
		{"mark at the edge", "012345678e\u0301x", "012345678e\u0301|x", 1, 1},
		{"mark with no base", "\u0301x", "x", 1, 0},
		{"emoji selector", "❤\ufe0fx", "❤\ufe0fx", 3, 0},
		{"emoji selector at the edge", "012345678❤\ufe0f", "012345678|❤\ufe0f", 2, 1},
		{"family", "👨\u200d👩\u200d👧x", "👨\u200d👩\u200d👧x", 3, 0},
		{"flags", "🇯🇵🇫🇷", "🇯🇵🇫🇷", 4, 0},
		{"direction overrides are dropped", "a\u202eb", "ab", 2, 0},

		{"bad UTF-8", "a\xffb\xe4\xb8c", "a\ufffdb\ufffd\ufffdc", 6, 0},
		{"C1 is not a control", "\u009b2Jx", "2Jx", 3, 0},
		{"other strings are skipped", "a\x1bPq\a#0\x1b\\b\x1b_G\x1b\\c", "abc", 3, 0},
		{"cancelled", "a\x1b[3\x18b\x1b]0;t\x1ac", "abc", 3, 0},
		{"control inside a sequence", "ab\x1b[\r3Cx", "ab x", 4, 0},
		{"malformed sequence", "a\x1b[1?2Cb\x1b[0%mc", "abc", 3, 0},
		{"huge number", "\x1b[99999999999999999999Cx", "         x", 9, 0},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			term := feed(New(10, 4), tt.input)
			if got := strings.ReplaceAll(term.Text(), "\n", "|"); got != tt.want {
				t.Errorf("screen is %q, want %q", got, tt.want)
			}
			if c := term.Cursor(); c.X != tt.x || c.Y != tt.y {
				t.Errorf("cursor at %d,%d, want %d,%d", c.X, c.Y, tt.x, tt.y)
			}
		})
	}
}

func TestStyles(t *testing.T) {
	// "^" stands for CSI.
	tests := []struct{ name, input, want string }{
		{"blank", "   ", ""},
		{"attributes", "^1;2;3;4;5;7;8;9;53mx", "^0;1;2;3;5;7;8;9;53;4mx^m"},
		{"attributes off", "^1;2;3;4;6;7;8;9;53m^22;23;24;25;27;28;29;55mx", "x"},
		{"basic colours", "^31;102ma^39mb^49mc", "^0;31;102ma^0;102mb^mc"},
		{"indexed", "^38;5;200;48:5:7mx", "^0;38;5;200;48;5;7mx^m"},
		{"true colour", "^38;2;1;2;3;1mx", "^0;1;38;2;1;2;3mx^m"},
		{"colon forms", "^38:2::1:2:3;48:2:4:5:6mx", "^0;38;2;1;2;3;48;2;4;5;6mx^m"},
		{"underlines", "^4:3;58:5:1ma^21;59mb^4:0mc", "^0;4:3;58;5;1ma^0;4:2mb^mc"},
		{"bad colours", "^38;5;256m^48;2;1;2m^38mx", "x"},
		{"private m is not SGR", "^>4;2mx", "x"},
		{"erase takes only the background", "a^1;31;44m^K", "a^0;44m     ^m"},
		{"insert takes the background", "ab\r^44m^@", "^0;44m ^mab"},
		{"delete takes the background", "ab\r^44m^P", "b    ^0;44m ^m"},
		{"scrolling takes the background", "^44m^T", "^0;44m      ^m"},
		{"the pen is saved", "^1m\x1b7^m\x1b8x", "^0;1mx^m"},
		{"link", "\x1b]8;id=1;https://example.com/é\aa^mb\x1b]8;;\ac", "\x1b]8;;https://example.com/%C3%A9\x1b\\ab\x1b]8;;\x1b\\c"},
		{"open link is closed", "\x1b]8;;file:///a\ax", "\x1b]8;;file:///a\x1b\\x\x1b]8;;\x1b\\"},
		{"unsafe link", "\x1b]8;;javascript://x\ax", "x"},
		{"clipboard", "\x1b]52;c;eA==\ax", "x"},
		{"a prefix does not fuse with a blank", "\u0d4e^C^44m ", "\u0d4e^m ^0;44m ^m"},
		{"separate glyphs do not fuse", "🇯^m🇵", "🇯^m🇵"},
	}
	csi := strings.NewReplacer("^", "\x1b[").Replace
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			term := feed(New(6, 2), csi(tt.input))
			if got := row0(term); got != csi(tt.want) {
				t.Errorf("row is %q, want %q", got, csi(tt.want))
			}
			feed(term, "\x1b[S")
			if got := string(term.AppendRow(nil, -1)); got != csi(tt.want) {
				t.Errorf("in the scrollback it is %q, want %q", got, csi(tt.want))
			}
		})
	}
}

func TestReplies(t *testing.T) {
	tests := []struct{ name, input, want string }{
		{"attributes", "\x1b[c\x1b[>c", "\x1b[?62;22c\x1b[>1;10;0c"},
		{"version", "\x1b[>0q", "\x1bP>|slipway\x1b\\"},
		{"status", "\x1b[5n", "\x1b[0n"},
		{"position", "\x1b[2;3H\x1b[6n\x1b[?6n", "\x1b[2;3R\x1b[?2;3R"},
		{"position in origin mode", "\x1b[2;4r\x1b[?6h\x1b[6n", "\x1b[1;1R"},
		{"modes", "\x1b[?2026$p\x1b[?7$p\x1b[?2027$p\x1b[?999$p\x1b[4$p", "\x1b[?2026;2$y\x1b[?7;1$y\x1b[?2027;3$y\x1b[?999;0$y\x1b[4;2$y"},
		{"screen modes", "\x1b[?1049h\x1b[?1049$p\x1b[?6$p", "\x1b[?1049;1$y\x1b[?6;2$y"},
		{"kitty stack", "\x1b[>1u\x1b[>5u\x1b[?u\x1b[<u\x1b[?u\x1b[<9u\x1b[?u", "\x1b[?5u\x1b[?1u\x1b[?0u"},
		{"kitty changes", "\x1b[=3u\x1b[=4;2u\x1b[=1;3u\x1b[?u", "\x1b[?6u"},
		{"kitty flags are per screen", "\x1b[>1u\x1b[?1049h\x1b[?u\x1b[?1049l\x1b[?u", "\x1b[?0u\x1b[?1u"},
		{"modifyOtherKeys", "\x1b[>4;2m\x1b[?4m\x1b[>4m\x1b[?4m", "\x1b[>4;2m\x1b[>4;0m"},
		{"size", "\x1b[18t", "\x1b[8;4;10t"},
		{"colours", "\x1b]10;?\a\x1b]11;?\x1b\\", "\x1b]10;rgb:ffff/ffff/ffff\a\x1b]11;rgb:0000/0000/0000\x1b\\"},
		{"size in pixels", "\x1b[14t\x1b[16t", "\x1b[4;0;0t\x1b[6;0;0t"},
		{"no left and right margins", "\x1b[?69h\x1b[?69$p\x1bP$qs\x1b\\", "\x1b[?69;0$y\x1bP0$r\x1b\\"},
		{"pen", "\x1bP$qm\x1b\\\x1b[4:3;48:2:1:2:3m\x1bP$qm\x1b\\", "\x1bP1$r0m\x1b\\\x1bP1$r0;4:3;48;2;1;2;3m\x1b\\"},
		{"margins and cursor", "\x1b[2;3r\x1b[5 q\x1bP$qr\x1b\\\x1bP$q q\x1b\\", "\x1bP1$r2;3r\x1b\\\x1bP1$r5 q\x1b\\"},
		{"capabilities", "\x1bP+q436f;524742\x1b\\", "\x1bP1+r436F=323536\x1b\\\x1bP1+r524742=38\x1b\\"},
		{"a query's text is not repeated", "\x1bP+qls;436f\x1b\\\x1bP$qls\x1b\\\x1b]4;ls;?\a", "\x1bP0+r\x1b\\\x1bP0$r\x1b\\"},
		{"palette", "\x1b]4;196;?;1;red;256;?;232;?\a", "\x1b]4;196;rgb:ffff/0000/0000\a\x1b]4;232;rgb:0808/0808/0808\a"},
		{"several colours", "\x1b]11;red;?;?\a", "\x1b]12;rgb:ffff/ffff/ffff\a"},
		{"status query, in order", "\x1b]7501;?\a\x1b[c", "\x1b]7501;?\x1b\\\x1b[?62;22c"},
		{"a reset keeps them", "\x1b[5n\x1bc", "\x1b[0n"},
		{"title and clipboard are not told", "\x1b]2;x\a\x1b[21t\x1b]52;c;?\a", ""},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			term := feed(New(10, 4), tt.input)
			if got := string(term.TakeReplies()); got != tt.want {
				t.Errorf("got %q, want %q", got, tt.want)
			}
			if again := term.TakeReplies(); again != nil {
				t.Errorf("taken twice: %q", again)
			}
		})
	}
}

func TestHostColors(t *testing.T) {
	term := New(10, 2)
	expect := func(input, want string) {
		t.Helper()
		if got := string(feed(term, input).TakeReplies()); got != want {
			t.Errorf("after %q got %q, want %q", input, got, want)
		}
	}
	ink, paper := imagecolor.RGBA{0x10, 0x20, 0x30, 0xff}, imagecolor.RGBA{0xfd, 0xf6, 0xe3, 0xff}
	expect("\x1b[?996n", "\x1b[?997;1n")
	term.SetColors(ink, paper)
	term.Handover()
	expect("\x1bc\x1b]10;?;?\a", "\x1b]10;rgb:1010/2020/3030\a\x1b]11;rgb:fdfd/f6f6/e3e3\a")
	expect("\x1b[?996n\x1b[?2031h", "\x1b[?997;2n")
	term.SetColors(ink, paper)
	expect("", "")
	term.SetColors(paper, ink)
	expect("\x1b[?2031l", "\x1b[?997;1n")
	term.SetColors(ink, paper)
	expect("", "")
}

func TestTitleHoldsTheByteOfST(t *testing.T) {
	term := feed(New(20, 2), "\x1b]0;✳ Claude\u009b Code\a")
	if term.Title() != "✳ Claude Code" || term.Text() != "" {
		t.Errorf("title %q, screen %q", term.Title(), term.Text())
	}
}

func TestStatusRecords(t *testing.T) {
	term := feed(New(10, 2), "\x1b]7501;?\a\x1b]7501;state=working\a\x1b]7501;state=idle\x1b\\")
	if got := term.TakeStatus(); !slices.Equal(got, []string{"state=working", "state=idle"}) {
		t.Errorf("got %q", got)
	}
	feed(term, strings.Repeat("\x1b]7501;old\a", 1000)+"\x1b]7501;new\a")
	if got := term.TakeStatus(); len(got) != maxStatusRecords || got[len(got)-1] != "new" {
		t.Errorf("after a flood got %q", got)
	}
}

func TestCursorLookAndSynchronizing(t *testing.T) {
	term := feed(New(10, 2), "\x1b[?25l\x1b[5 q\x1b[?2026h")
	if term.Cursor() != (Cursor{Style: 5}) || !term.Synchronizing() {
		t.Errorf("cursor %+v, synchronizing %v", term.Cursor(), term.Synchronizing())
	}
	feed(term, "\x1b[?25h\x1b[ q\x1b[?2026l")
	if term.Cursor() != (Cursor{Visible: true}) || term.Synchronizing() {
		t.Errorf("cursor %+v, synchronizing %v", term.Cursor(), term.Synchronizing())
	}
}

func TestHandover(t *testing.T) {
	tests := []struct{ name, input, want string }{
		{"blank", "", "new"},
		{"mid-line", "old", "old|new"},
		{"at a fresh line", "old\r\n", "old|new"},
		{"text below the cursor", "a\r\nb\x1b[H", "a|b|new"},
		{"full screen", fourRows, "a|b|c|d|new"},
		{"alternate screen", "old\r\n\x1b[?1049h\x1b[4Halt", "old|new"},
		{"half a string", "old\x1b]0;tit", "old|new"},
		{"half a character", "old\xe4\xb8", "old|new"},
		{"modes", "\x1b[2;3r\x1b[31m\x1b(0\x1b[?25l\x1b[?2026;1003;2004h\x1b[>1u\x1b[c", "new"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			term := feed(New(10, 4), tt.input)
			term.Handover()
			feed(term, "new\x1b[?u")
			if got := allText(term); got != tt.want {
				t.Errorf("got %q, want %q", got, tt.want)
			}
			if got := string(term.AppendRow(nil, term.Cursor().Y)); got != "new" {
				t.Errorf("the new row is %q", got)
			}
			if got := string(term.TakeReplies()); got != "\x1b[?0u" {
				t.Errorf("replies are %q", got)
			}
			if term.AltScreen() || term.Synchronizing() || term.WantsMouse() || !term.Cursor().Visible {
				t.Error("a mode survived")
			}
		})
	}
}
