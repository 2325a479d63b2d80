package term

import (
	"testing"

	uv "github.com/charmbracelet/ultraviolet"
)

func TestEncodeKey(t *testing.T) {
	const shift, alt, ctrl = uv.ModShift, uv.ModAlt, uv.ModCtrl
	tests := []struct {
		key                      uv.Key
		legacy, otherKeys, kitty string
	}{
		{uv.Key{Code: 'a', Text: "a"}, "a", "a", "a"},
		{uv.Key{Code: 'a'}, "a", "a", "a"},
		{uv.Key{Code: 'a', Text: "A", Mod: shift}, "A", "A", "A"},
		{uv.Key{Code: 'a', Text: "A", Mod: uv.ModCapsLock | uv.ModNumLock}, "A", "A", "A"},
		{uv.Key{Code: uv.KeyExtended, Text: "👍🏽"}, "👍🏽", "👍🏽", "👍🏽"},
		{uv.Key{Code: uv.KeyEnter}, "\r", "\r", "\r"},
		{uv.Key{Code: uv.KeyKpEnter}, "\r", "\r", "\x1b[57414u"},
		{uv.Key{Code: uv.KeyKp7}, "7", "7", "7"},
		{uv.Key{Code: uv.KeyEnter, Mod: shift}, "\r", "\x1b[27;2;13~", "\x1b[13;2u"},
		{uv.Key{Code: uv.KeyEnter, Mod: alt}, "\x1b\r", "\x1b[27;3;13~", "\x1b[13;3u"},
		{uv.Key{Code: uv.KeyEscape}, "\x1b", "\x1b", "\x1b[27u"},
		{uv.Key{Code: uv.KeyTab}, "\t", "\t", "\t"},
		{uv.Key{Code: uv.KeyTab, Mod: shift}, "\x1b[Z", "\x1b[Z", "\x1b[9;2u"},
		{uv.Key{Code: uv.KeyBackspace}, "\x7f", "\x7f", "\x7f"},
		{uv.Key{Code: uv.KeyBackspace, Mod: ctrl}, "\b", "\x1b[27;5;127~", "\x1b[127;5u"},
		{uv.Key{Code: 'c', Mod: ctrl}, "\x03", "\x1b[27;5;99~", "\x1b[99;5u"},
		{uv.Key{Code: 'c', Mod: ctrl | uv.ModNumLock}, "\x03", "\x1b[27;5;99~", "\x1b[99;5u"},
		{uv.Key{Code: 'с', BaseCode: 'c', Mod: ctrl}, "\x03", "\x1b[27;5;1089~", "\x1b[1089;5u"},
		{uv.Key{Code: ' ', Mod: ctrl}, "\x00", "\x1b[27;5;32~", "\x1b[32;5u"},
		{uv.Key{Code: '_', Mod: ctrl}, "\x1f", "\x1b[27;5;95~", "\x1b[95;5u"},
		{uv.Key{Code: 'b', Mod: alt}, "\x1bb", "\x1b[27;3;98~", "\x1b[98;3u"},
		{uv.Key{Code: 'B', Mod: alt}, "\x1bB", "\x1b[27;4;66~", "\x1b[98;4u"},
		{uv.Key{Code: 'b', Mod: ctrl | alt}, "\x1b\x02", "\x1b[27;7;98~", "\x1b[98;7u"},
		{uv.Key{Code: 'k', Mod: uv.ModSuper}, "", "\x1b[27;9;107~", "\x1b[107;9u"},
		{uv.Key{Code: uv.KeyUp}, "\x1b[A", "\x1b[A", "\x1b[A"},
		{uv.Key{Code: uv.KeyLeft, Mod: alt}, "\x1b[1;3D", "\x1b[1;3D", "\x1b[1;3D"},
		{uv.Key{Code: uv.KeyRight, Mod: ctrl}, "\x1b[1;5C", "\x1b[1;5C", "\x1b[1;5C"},
		{uv.Key{Code: uv.KeyKpHome}, "\x1b[H", "\x1b[H", "\x1b[57423u"},
		{uv.Key{Code: uv.KeyDelete}, "\x1b[3~", "\x1b[3~", "\x1b[3~"},
		{uv.Key{Code: uv.KeyPgDown, Mod: shift}, "\x1b[6;2~", "\x1b[6;2~", "\x1b[6;2~"},
		{uv.Key{Code: uv.KeyF1}, "\x1bOP", "\x1bOP", "\x1b[P"},
		{uv.Key{Code: uv.KeyF3}, "\x1bOR", "\x1bOR", "\x1b[13~"},
		{uv.Key{Code: uv.KeyF12}, "\x1b[24~", "\x1b[24~", "\x1b[24~"},
		{uv.Key{Code: uv.KeyF13}, "\x1b[1;2P", "\x1b[1;2P", "\x1b[57376u"},
		{uv.Key{Code: uv.KeyLeftShift, Mod: shift}, "", "", ""},
		{uv.Key{}, "", "", ""},
	}
	for _, tt := range tests {
		checkKey(t, "", tt.key, tt.legacy)
		checkKey(t, "\x1b[>4;2m", tt.key, tt.otherKeys)
		checkKey(t, "\x1b[>4;2m\x1b[>1u", tt.key, tt.kitty)
	}

	checkKey(t, "\x1b[?1h", uv.Key{Code: uv.KeyUp}, "\x1bOA")
	checkKey(t, "\x1b[?1h", uv.Key{Code: uv.KeyUp, Mod: ctrl}, "\x1b[1;5A")
	checkKey(t, "\x1b=", uv.Key{Code: uv.KeyKpEnter}, "\x1bOM")
	checkKey(t, "\x1b[?66h", uv.Key{Code: uv.KeyKp7}, "\x1bOw")
	checkKey(t, "\x1b=", uv.Key{Code: uv.KeyKp7, Text: "7"}, "7")
	checkKey(t, "\x1b=", uv.Key{Code: uv.KeyKpEnter, Mod: uv.ModNumLock}, "\r")
	checkKey(t, "\x1b=\x1b>", uv.Key{Code: uv.KeyKpEnter}, "\r")
	checkKey(t, "\x1b=\x1b[!p", uv.Key{Code: uv.KeyKpEnter}, "\r")
	checkKey(t, "\x1b[>8u", uv.Key{Code: uv.KeyKp7, Text: "7"}, "\x1b[57406u")
	checkKey(t, "\x1b[20h", uv.Key{Code: uv.KeyEnter}, "\r\n")
	checkKey(t, "\x1b[>4;1m", uv.Key{Code: 'c', Mod: ctrl}, "\x03")
	checkKey(t, "\x1b[>4;1m", uv.Key{Code: ',', Mod: ctrl}, "\x1b[27;5;44~")
	checkKey(t, "\x1b[>4;1m", uv.Key{Code: uv.KeyEnter, Mod: shift}, "\x1b[27;2;13~")
	checkKey(t, "\x1b[>3u", uv.Key{Code: uv.KeyUp, IsRepeat: true}, "\x1b[1;1:2A")
	checkKey(t, "\x1b[>5u", uv.Key{Code: 'с', BaseCode: 'c', Mod: ctrl}, "\x1b[1089::99;5u")
	checkKey(t, "\x1b[>8u", uv.Key{Code: uv.KeyEnter}, "\x1b[13u")
	checkKey(t, "\x1b[>24u", uv.Key{Code: 'a', Text: "a"}, "\x1b[97;;97u")
	checkKey(t, "\x1b[>31u", uv.Key{Code: 'a', Text: "A", Mod: shift}, "\x1b[97:65;2;65u")
	checkKey(t, "\x1b[>1u\x1b[<u", uv.Key{Code: uv.KeyEscape}, "\x1b")
}

func checkKey(t *testing.T, setup string, key uv.Key, want string) {
	t.Helper()
	if got := string(feed(New(10, 2), setup).EncodeKey(key)); got != want {
		t.Errorf("after %q, %s is %q, want %q", setup, key.Keystroke(), got, want)
	}
}

func TestEncodePaste(t *testing.T) {
	tests := []struct{ setup, text, want string }{
		{"", "a\nb\r\nc\td", "a\rb\rc\td"},
		{"\x1b[?2004h", "a\nb", "\x1b[200~a\rb\x1b[201~"},
		{"\x1b[?2004h", "\x1b[201~\x03\u009b201~\x9b", "\x1b[200~[201~201~\ufffd\x1b[201~"},
	}
	for _, tt := range tests {
		if got := string(feed(New(10, 2), tt.setup).EncodePaste(tt.text)); got != tt.want {
			t.Errorf("after %q, %q is %q, want %q", tt.setup, tt.text, got, tt.want)
		}
	}
}

func TestEncodeMouse(t *testing.T) {
	left := uv.Mouse{X: 1, Y: 2, Button: uv.MouseLeft}
	wheel := uv.Mouse{Button: uv.MouseWheelDown, Mod: uv.ModCtrl}
	tests := []struct {
		name, modes string
		mouse       uv.Mouse
		action      MouseAction
		want        string
	}{
		{"not asked", "1006", left, MousePress, ""},
		{"press", "1000;1006", left, MousePress, "\x1b[<0;2;3M"},
		{"release", "1000;1006", left, MouseRelease, "\x1b[<0;2;3m"},
		{"wheel", "1000;1006", wheel, MousePress, "\x1b[<81;1;1M"},
		{"the wheel has no release", "1000;1006", wheel, MouseRelease, ""},
		{"drag not asked", "1000;1006", left, MouseMotion, ""},
		{"drag", "1002;1006", left, MouseMotion, "\x1b[<32;2;3M"},
		{"hover not asked", "1002;1006", uv.Mouse{}, MouseMotion, ""},
		{"hover", "1003;1006", uv.Mouse{}, MouseMotion, "\x1b[<35;1;1M"},
		{"outside", "1000;1006", uv.Mouse{X: -4, Y: 99, Button: uv.MouseLeft}, MouseRelease, "\x1b[<0;1;10m"},
		{"old press", "1000", uv.Mouse{X: 200, Button: uv.MouseRight}, MousePress, "\x1b[M\"\xe9!"},
		{"old release", "1000", left, MouseRelease, "\x1b[M#\"#"},
		{"too far for the old form", "1000", uv.Mouse{X: 250, Button: uv.MouseLeft}, MousePress, ""},
		{"UTF-8", "1000;1005", uv.Mouse{X: 250, Button: uv.MouseLeft}, MousePress, "\x1b[M \u011b!"},
		{"decimal", "1000;1015", left, MouseRelease, "\x1b[35;2;3M"},
		{"SGR is preferred", "1000;1006;1015", left, MousePress, "\x1b[<0;2;3M"},
		{"presses only", "9", left, MouseRelease, ""},
	}
	for _, tt := range tests {
		if got := string(feed(New(300, 10), "\x1b[?"+tt.modes+"h").EncodeMouse(tt.mouse, tt.action)); got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}

func TestEncodeFocus(t *testing.T) {
	term := New(10, 2)
	if got := term.EncodeFocus(true); got != nil {
		t.Errorf("unasked, got %q", got)
	}
	feed(term, "\x1b[?1004h")
	if got := string(term.EncodeFocus(true)) + string(term.EncodeFocus(false)); got != "\x1b[I\x1b[O" {
		t.Errorf("got %q", got)
	}
}
