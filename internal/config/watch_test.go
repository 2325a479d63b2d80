package config

import (
	"os"
	"testing"
	"time"

	"go.uber.org/goleak"
)

func TestWatchFollowsEveryWayOfSaving(t *testing.T) {
	defer goleak.VerifyNone(t)
	home, dotfiles, root := t.TempDir(), t.TempDir(), t.TempDir()
	user := home + "/.config/slipway/config.toml"
	reloads := make(chan Settings, 100)
	watch, err := Watch(user, root, func() {
		loaded, _ := Load(Sources{UserFile: user, Root: root})
		reloads <- loaded.Settings
	})
	must(t, err)
	defer watch.Close()
	await := func(step, base string, checks int) {
		t.Helper()
		for {
			select {
			case s := <-reloads:
				if s.Base == base && len(s.Checks) == checks {
					return
				}
			case <-time.After(time.Minute):
				t.Fatalf("no reload after %s", step)
			}
		}
	}

	write(t, user, "base = 'a'")
	await("the folders appeared", "a", 0)
	for _, base := range []string{"b", "c"} {
		must(t, os.Rename(write(t, user+"~", "base = '"+base+"'"), user))
		await("a save by rename", base, 0)
	}
	must(t, os.RemoveAll(home+"/.config"))
	await("the folders were removed", "", 0)
	write(t, dotfiles+"/slipway.toml", "base = 'd'")
	must(t, os.MkdirAll(dotfiles+"/config/slipway", 0o700),
		os.Symlink("../../slipway.toml", dotfiles+"/config/slipway/config.toml"), os.Symlink(dotfiles+"/config", home+"/.config"))
	await("links appeared", "d", 0)
	write(t, dotfiles+"/slipway.toml", "base = 'e'")
	await("a link's target changed", "e", 0)
	write(t, root+"/go.mod", "")
	await("a marker appeared", "e", 1)
	write(t, root+"/.slipway/config.toml", "base = 'f'")
	await("the repository's file appeared", "f", 1)
	must(t, os.Rename(root+"/.slipway", root+"/old"))
	write(t, root+"/.slipway/config.toml", "base = 'g'")
	await("its folder was replaced", "g", 1)
	write(t, root+"/.slipway/config.toml", "base = 'h'")
	await("a save in the new folder", "h", 1)

	// While a workflow is wrong, nothing loads.
	write(t, root+"/.slipway/workflows/w.toml", "stage = [{ name = 'build', role = 'mine' }]")
	await("a workflow appeared", "", 0)
	write(t, root+"/.slipway/roles/mine/SKILL.md", "Build.")
	await("its role appeared", "h", 1)
	write(t, root+"/.slipway/roles/mine/SKILL.md", "")
	await("the role was emptied", "", 0)
	write(t, root+"/.slipway/workflows/w.toml", "extends = 'direct'")
	await("the workflow was saved", "h", 1)
}
