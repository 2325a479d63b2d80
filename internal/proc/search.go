package proc

// readTable returns the status of every process, by pid.
func readTable() (map[int]status, error) {
	table := map[int]status{}
	tried := map[int]bool{}
	// A process that exits between the listing and its turn may have left a
	// child that was not listed, so list again until none has.
	for range 20 {
		pids, err := listPIDs()
		if err != nil {
			return nil, err
		}
		settled := true
		for _, pid := range pids {
			if tried[pid] {
				continue
			}
			tried[pid] = true
			s, err := readStatus(pid)
			if err == nil {
				table[pid] = s
			}
			settled = settled && err == nil && !s.zombie
		}
		if settled {
			break
		}
	}
	return table, nil
}

// search finds the processes of some runs. It remembers them from one look to
// the next, because ending a parent cuts the link to its children.
type search struct {
	self     ID
	roots    []ID
	marked   func(pid int) bool
	members  map[ID]bool
	sessions map[int]bool
}

func newSearch(self ID, roots []ID, marked func(pid int) bool) *search {
	return &search{self: self, roots: roots, marked: marked, members: map[ID]bool{}, sessions: map[int]bool{}}
}

// find returns the members that still run.
func (s *search) find(table map[int]status) []ID {
	for pid, p := range table {
		if !s.members[p.ID] && !p.zombie && s.marked(pid) {
			s.add(p)
		}
	}
	for _, root := range s.roots {
		if p, exists := table[root.PID]; exists && p.ID == root {
			s.add(p)
		} else if !exists && root.PID > 1 && s.ownsSession(root, table) {
			s.sessions[root.PID] = true
		}
	}
	for size := -1; size != len(s.members); {
		size = len(s.members)
		for _, p := range table {
			if s.sessions[p.session] || s.members[table[p.parent].ID] {
				s.add(p)
			}
		}
	}
	var running []ID
	for _, p := range table {
		if s.members[p.ID] && !p.zombie {
			running = append(running, p.ID)
		}
	}
	return running
}

func (s *search) add(p status) {
	if p.ID == s.self || p.PID <= 1 {
		return
	}
	s.members[p.ID] = true
	if p.session == p.PID {
		s.sessions[p.session] = true
	}
}

// ownsSession reports whether the session that bears the pid of a root which is
// gone is still that root's. A root from before this process may have been gone
// so long that its pid served someone else, so its session has to show a mark.
func (s *search) ownsSession(root ID, table map[int]status) bool {
	if root.startedSince(s.self) {
		return true
	}
	for _, p := range table {
		if p.session == root.PID && s.members[p.ID] {
			return true
		}
	}
	return false
}
