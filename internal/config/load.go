package config

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"slipway/internal/checks"
)

const repositoryFile = ".slipway/config.toml"

// Loaded is the result of all layers.
type Loaded struct {
	Settings Settings
	// Values has every key, then each defined agent as "agents.NAME".
	Values []Value
	// Grants must be trusted before Settings may be used to run anything.
	Grants []Grant
}

// Value is a setting in force, written as TOML, and where it comes from.
type Value struct{ Key, Value, Origin string }

// Grant is a value that runs something and that the user did not write.
type Grant struct{ Key, Value, Origin string }

// Fingerprint stands for what is trusted: the key and its value, from any origin.
func (g Grant) Fingerprint() string {
	sum := sha256.Sum256([]byte(g.Key + " = " + g.Value))
	return hex.EncodeToString(sum[:])
}

// layer is one source of settings.
type layer struct {
	origin string
	// values are as TOML decodes them.
	values map[string]any
	// byUser: the user wrote it, so it needs no trust and may set any key.
	byUser bool
	// file and lines are set if it came from a file. lines is by dotted key.
	file  string
	lines map[string]int
}

// Load reads the user's file and the settings of the repository at root. Either
// may be "" or missing. An error names the file and the line.
func Load(userFile, root string) (Loaded, error) {
	layers := []layer{builtIn()}
	if root != "" {
		setup, found := checks.Detect(root)
		layers = append(layers, detected("setup", setup), detected("checks", found))
	}
	user, err := readLayer(userFile)
	if err != nil {
		return Loaded{}, err
	}
	user.origin, user.byUser = userFile, true
	layers = append(layers, user)
	if root != "" {
		repository, err := readLayer(filepath.Join(root, repositoryFile))
		if err != nil {
			return Loaded{}, err
		}
		repository.origin = repositoryFile
		layers = append(layers, repository)
	}
	return resolve(layers)
}

func builtIn() layer {
	l := layer{origin: "built-in", values: map[string]any{}, byUser: true}
	for _, k := range new(Settings).keys() {
		l.values[k.name] = k.builtIn
	}
	return l
}

func detected(name string, found []checks.Found) layer {
	if len(found) == 0 {
		return layer{}
	}
	var lines []any
	var files []string
	for _, f := range found {
		lines = append(lines, f.Command)
		if file := visible(f.File); !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	return layer{origin: "found from " + strings.Join(files, ", "), values: map[string]any{name: lines}}
}

// resolution is the settings while layers are applied to them.
type resolution struct {
	settings Settings
	keys     []key
	chosen   map[string]choice
}

type choice struct {
	Value
	needsTrust bool
}

// resolve applies the layers in order, so that a later one wins.
func resolve(layers []layer) (Loaded, error) {
	r := &resolution{settings: Settings{Agents: map[string]Agent{}}, chosen: map[string]choice{}}
	r.keys = r.settings.keys()
	for _, l := range layers {
		for _, name := range l.inOrder("", l.values) {
			if err := r.apply(l, name); err != nil {
				return Loaded{}, err
			}
		}
	}
	names := r.keyNames()
	for _, name := range slices.Sorted(maps.Keys(r.settings.Agents)) {
		names = append(names, agentsKey+"."+name)
	}
	loaded := Loaded{Settings: r.settings}
	for _, name := range names {
		c := r.chosen[name]
		loaded.Values = append(loaded.Values, c.Value)
		if c.needsTrust {
			loaded.Grants = append(loaded.Grants, Grant(c.Value))
		}
	}
	return loaded, nil
}

func (r *resolution) apply(l layer, name string) error {
	if name == agentsKey {
		return r.applyAgents(l)
	}
	at := slices.Index(r.keyNames(), name)
	if at < 0 {
		return l.errorAt(name, unknownKey(name, append(r.keyNames(), agentsKey)))
	}
	k := r.keys[at]
	if k.userOnly && !l.byUser {
		return l.errorAt(name, fmt.Errorf("%s is each user's own choice; move it to your own config.toml", name))
	}
	text, err := k.set(l.values[name])
	if table, ok := l.values[name].(map[string]any); ok && name == "agent" && len(table) > 0 {
		err = fmt.Errorf("%w; to define an agent, write [%s.NAME]", err, agentsKey)
	}
	if err != nil {
		return l.errorAt(name, fmt.Errorf("%s %w", name, err))
	}
	r.chosen[name] = choice{Value{name, text, l.origin}, k.runs && !l.byUser && text != "[]"}
	return nil
}

func (r *resolution) keyNames() []string {
	names := make([]string, len(r.keys))
	for i, k := range r.keys {
		names[i] = k.name
	}
	return names
}
