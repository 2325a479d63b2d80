package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"slipway/board"
	"slipway/internal/plain"
	"slipway/internal/proc"
)

// A shorter secret could not be masked without garbling all else.
const minSecret, maxSecret = 4, 32 << 10

// secrets are those that the user gave a project's cards. They are only ever in
// memory, so they end with the daemon.
type secrets struct {
	mu     sync.Mutex
	byCard map[int]map[string]string
	// all keeps those that were replaced too, longest first.
	all []string
}

func (s *secrets) give(card int, name, value string) error {
	if len(value) < minSecret || len(value) > maxSecret || strings.ContainsRune(value, 0) {
		return fmt.Errorf("a secret must be text of %d characters to %d KiB", minSecret, maxSecret>>10)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byCard == nil {
		s.byCard = map[int]map[string]string{}
	}
	if s.byCard[card] == nil {
		s.byCard[card] = map[string]string{}
	}
	s.byCard[card][name] = value
	s.all = slices.SortedFunc(slices.Values(append(s.all, value)), func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	return nil
}

// of returns a card's secrets by name.
func (s *secrets) of(card int) map[string]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.byCard[card])
}

func (s *secrets) values() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.all)
}

func (s *secrets) mask(text string) string {
	for _, value := range s.values() {
		text = strings.ReplaceAll(text, value, "[secret]")
	}
	return text
}

// text makes a text safe to store and show, and line does so on one line. All
// that comes from a person, an agent or a command goes through one of them.
func (p *project) text(text string) string {
	return strings.Trim(p.secrets.mask(plain.Text(p.secrets.mask(text))), "\n")
}

func (p *project) line(text string) string { return plain.Line(p.text(text)) }

// checkSecretName refuses a variable that does more than hold a value: the user
// is asked for a secret, not for leave to change how programs run.
func checkSecretName(name string) error {
	if !regexp.MustCompile(`^[A-Za-z_]\w{0,99}$`).MatchString(name) {
		return errors.New("secret must be the name of an environment variable, such as STRIPE_API_KEY")
	}
	if regexp.MustCompile(`^(PATH|HOME|PWD|SHELL|TERM|ENV|BASH_ENV|NODE_OPTIONS|(SLIPWAY|LD|DYLD|GIT|CLAUDE|ANTHROPIC|XDG)_.*)$`).MatchString(name) {
		return fmt.Errorf("%s is used by Slipway, the agent or the system: ask for the secret under another name", name)
	}
	return nil
}

// withSecrets adds a card's secrets to an environment.
func (p *project) withSecrets(env proc.Env, card int) proc.Env {
	for name, value := range p.secrets.of(card) {
		env = env.With(name + "=" + value)
	}
	return env
}

// guardSecrets marks the files that hold a secret as never to be committed.
func (p *project) guardSecrets(ctx context.Context, c *board.Card) error {
	values := slices.Collect(maps.Values(p.secrets.of(c.ID)))
	if len(values) == 0 {
		return nil
	}
	files, err := p.tree(ctx, c).Holding(ctx, values)
	if err != nil || len(files) == 0 {
		return err
	}
	_, err = p.do(board.Uncommittable{Card: c.ID, Secret: files})
	return err
}
