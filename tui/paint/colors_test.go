package paint

import (
	"testing"

	"github.com/charmbracelet/colorprofile"

	"slipway/tui/look"
)

func TestALightBackgroundDarkensOnlyOurOwnColours(t *testing.T) {
	light := &terminal{light: true, out: &colorprofile.Writer{Profile: colorprofile.ANSI256}}
	got := light.adapt([]byte((look.Bold + look.Attention).On("ours;33m") + "\x1b[0;33mtheirs\x1b[0;4:3;38;5;58;58;2;1;2;3mcurly"))
	if want := "\x1b[00;1;38;5;130mours;33m\x1b[m\x1b[0;33mtheirs\x1b[0;4;38;5;58mcurly"; string(got) != want {
		t.Fatalf("got %q, want %q", got, want)
	}
}
