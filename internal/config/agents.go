package config

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
)

const agentsKey = "agents"

// applyAgents takes a layer's [agents.NAME] tables. Each replaces, as a whole,
// an earlier layer's of that name.
func (r *resolution) applyAgents(l layer) error {
	notTables := errors.New("each agent needs a table of its own, such as [agents.mine], with a command in it")
	tables, ok := l.values[agentsKey].(map[string]any)
	if !ok {
		return l.errorAt(agentsKey, notTables)
	}
	validName := regexp.MustCompile(`^\w[\w-]*$`)
	for _, name := range l.inOrder(agentsKey+".", tables) {
		path := agentsKey + "." + name
		table, ok := tables[name].(map[string]any)
		if !ok {
			return l.errorAt(path, notTables)
		}
		if !validName.MatchString(name) {
			return l.errorAt(path, fmt.Errorf("an agent's name must be letters, digits, _ and -, not %s", brief(name)))
		}
		agent, text, err := r.readAgent(l, path, table)
		if err != nil {
			return err
		}
		r.settings.Agents[name] = agent
		r.chosen[path] = Value{Key: path, Value: text, Origin: l.origin, Help: "An agent that the settings define"}
		r.noteGrant(l, path, text)
	}
	return nil
}

func (r *resolution) readAgent(l layer, path string, table map[string]any) (agent Agent, text string, err error) {
	fields := map[string]setter{"command": into(&agent.Command, arguments), "script": into(&agent.Script, fileName)}
	for _, name := range l.inOrder(path+".", table) {
		var value string
		switch {
		case fields[name] != nil:
			if value, err = fields[name](table[name]); err != nil {
				err = fmt.Errorf("%s %w", name, err)
			}
		case slices.Contains(r.keyNames(), nearest(name, append(r.keyNames(), "command", "script"))):
			err = misplacedKey(name, path, nearest(name, r.keyNames()))
		default:
			err = unknownKey(name, []string{"command", "script"})
		}
		if err != nil {
			return Agent{}, "", l.errorAt(path+"."+name, err)
		}
		text = "{ " + name + " = " + value + " }"
	}
	if len(table) != 1 {
		return Agent{}, "", l.errorAt(path, fmt.Errorf("[%s] needs exactly one of command and script", path))
	}
	if agent.Script != "" && !filepath.IsAbs(agent.Script) {
		if l.file == "" {
			return Agent{}, "", l.errorAt(path, errors.New("script must be an absolute path, except in a settings file"))
		}
		agent.Script, err = filepath.Abs(filepath.Join(filepath.Dir(l.file), agent.Script))
	}
	return agent, text, err
}
