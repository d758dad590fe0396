package execution

// journal remembers what cells held, so that a branch can be undone and an iteration's changes measured.
type journal struct {
	entries []entry
	// clock moves on at each write. epoch is its reading when the innermost mark was made.
	clock, epoch int32
}

// entry is a cell as it was before its first write since some mark.
type entry struct {
	at     *cell
	before cell
}

// mark is a moment to come back to. Marks nest.
type mark struct {
	length       int
	epoch, outer int32
}

func (j *journal) set(c *cell, v value) {
	j.clock++
	if c.logged < j.epoch {
		j.entries = append(j.entries, entry{c, *c})
		c.logged = j.clock
	}
	c.value, c.written = v, j.clock
}

func (j *journal) mark() mark {
	j.clock++
	m := mark{len(j.entries), j.clock, j.epoch}
	j.epoch = j.clock
	return m
}

func (j *journal) since(m mark) []entry { return j.entries[m.length:] }

// keep closes a mark, and holds on to the entries that the marks around it lack.
func (j *journal) keep(m mark) {
	kept := j.entries[:m.length]
	for _, e := range j.since(m) {
		if e.before.logged < m.outer {
			kept = append(kept, e)
		}
	}
	j.entries, j.epoch = kept, m.outer
}

// undo closes a mark, and returns what the cells held before they were put back.
func (j *journal) undo(m mark) (undone []entry) {
	for _, e := range j.since(m) {
		undone = append(undone, entry{e.at, *e.at})
		*e.at = e.before
	}
	j.entries, j.epoch = j.entries[:m.length], m.outer
	return undone
}
