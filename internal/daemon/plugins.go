package daemon

func (p *project) followPlugins() {}
