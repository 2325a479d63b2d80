package plain

import "testing"

func TestNothingReachesTheTerminalButText(t *testing.T) {
	for _, test := range []struct{ in, text, line, visible string }{
		{"a\r\n\tb  c", "a\n\tb  c", "a b c", "a␍\n\tb  c"},
		{"\x1b]0;title\a\x1b[31mred\x1b[m", "red", "red", "␛]0;title␇␛[31mred␛[m"},
		{"a\u009b2Jb\x7f", "a2Jb", "a2Jb", "a\ufffd2Jb\ufffd"},
		{"\ufeffcaf\xe9", "caf\ufffd", "caf\ufffd", "\ufeffcaf\ufffd"},
		{"ok\u202egnp.exe", "okgnp.exe", "okgnp.exe", "ok\ufffdgnp.exe"},
		{"\x1b[1m✳ 日本語\u3000👩‍💻", "✳ 日本語\u3000👩‍💻", "✳ 日本語\u3000👩‍💻", "␛[1m✳ 日本語\u3000👩‍💻"},
	} {
		if got, want := [3]string{Text(test.in), Line(test.in), Visible(test.in)}, [3]string{test.text, test.line, test.visible}; got != want {
			t.Errorf("%q: got %q, want %q", test.in, got, want)
		}
	}
}
