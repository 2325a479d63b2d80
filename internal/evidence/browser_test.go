//go:build browser

package evidence

import (
	"bytes"
	"image/png"
	"os"
	"testing"

	"slipway/internal/api"
	"slipway/internal/config"
)

func TestBrowser(t *testing.T) {
	site, listener := newSite(t)
	listener.Close()
	shoot := func(path string, contains ...string) Result {
		return collect(t, config.Collector{Kind: "screenshot", Serve: serve, URL: "http://127.0.0.1:{port}" + path, Contains: contains}, site)
	}
	// Only a browser that ran the page's script has this text.
	got := shoot("/page?a=1&text=$HOME", "Fish & chips", "$HOME")
	picture, err := png.Decode(bytes.NewReader(got.Picture))
	if got.Outcome != api.CheckPassed || err != nil {
		t.Fatalf("%s: %s, %v\n%s", got.Outcome, got.Summary, err, got.Text)
	}
	if r, g, b, _ := picture.At(600, 300).RGBA(); r != 0 || g != 0 || b != 0xffff || picture.Bounds().Dx() != 1280 {
		t.Errorf("the picture is not of the blue page: %x %x %x, %v", r, g, b, picture.Bounds())
	}
	if _, err := os.Stat(site.Scratch); err == nil {
		t.Error("the browser's profile is left")
	}
	if got := shoot("/page?text=hunter2"); got.Picture != nil || got.Outcome != api.CheckPassed {
		t.Errorf("a secret is kept in a picture: %s", got.Summary)
	}
	if got := shoot("/none"); got.Outcome != api.CheckFailed {
		t.Errorf("an error page passed: %s", got.Summary)
	}
}
