package daemon

type ledgerSync struct{}

func routeLedger(router) {}

func (p *project) followLedger() {}
