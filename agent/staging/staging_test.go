package staging

import "testing"

func TestTakesAll(t *testing.T) {
	for want, scripts := range map[bool][]string{
		true: {
			"git add .", "git add -A", "git add --all", "git add -vA", "git add -u", `git add -- "./"`, "git add *", "git stage :/", "git add a.go .",
			"git commit -a", "git commit -am Done", "git commit -m Done --all", "git commit -m Done .", "make && (cd x; /usr/bin/git -C .. -c a=b add .)",
			"A=1 env B=2 git add .", `bash -lc 'git add -A'`, "echo $(git add .)", "if true; then\n\\git add .\nfi",
		},
		false: {
			"git add a.go ./b.go .gitignore", "git add -u a.go", "git add -- -A", `git commit -m "-a"`, "git commit -m . a.go", "git commit -mall", "git commit --amend",
			"git commit -m 'Refuse git add .'", "echo git add .", "git diff .", "git log --all", "git", "git -C", "git -C x", `git add "$file"`, "git add '",
			"git commit -F - <<'E'\ngit add .\nE",
		},
	} {
		for _, script := range scripts {
			if TakesAll(script) != want {
				t.Errorf("%q should give %v", script, want)
			}
		}
	}
}
