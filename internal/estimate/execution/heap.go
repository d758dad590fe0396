package execution

// The first write to a page that the system has just given costs a fault. What follows is how glibc's malloc gives pages back.

const (
	// A block this large is mapped anew each time that it is allocated. Smaller ones are recycled.
	alwaysMapped = 32 << 20
	// leastTrimmed is the least that the heap shrinks by.
	leastTrimmed = 128 << 10
)

type heap struct {
	// freed lists the blocks that have been since the last was allocated, and largest is the size of any that ever was.
	freed   []*object
	largest int64
}

// touch charges the running function for the pages of a block.
func (m *machine) touch(o *object) {
	if o.fresh > 0 {
		o.toucher = m.frame.record
	}
	if o.bytes < alwaysMapped {
		o.fresh = min(o.fresh, 1)
	}
	m.frame.FreshBytes += float64(o.bytes) * o.fresh
	o.fresh = 0
}

// release frees a block. Once those freed together are more than twice the largest, the heap shrinks, and their next use faults again.
func (m *machine) release(o *object) {
	if o == nil || o.toucher == nil || o.guessed || o.bytes >= alwaysMapped {
		return
	}
	h := &m.heap
	h.freed, h.largest = append(h.freed, o), max(h.largest, o.bytes)
	total := int64(0)
	for _, block := range h.freed {
		total += block.bytes
	}
	for _, block := range h.freed {
		if total > max(2*h.largest, leastTrimmed) && block.toucher != nil {
			block.toucher.RefaultedBytes += float64(block.bytes) * m.weight
			m.frame.ReturnedBytes += float64(block.bytes) * m.weight
			block.toucher = nil
		}
	}
}
