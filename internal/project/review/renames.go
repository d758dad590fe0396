package review

import (
	"bytes"
	"maps"
	"path"
	"slices"
)

// findRenames pairs each new file with the deleted one that shares most of its lines, if that is half or more.
func (c *Change) findRenames() {
	var added, deleted []string
	for _, name := range slices.Sorted(maps.Keys(c.before)) {
		switch existed := c.before[name] != nil; {
		case existed && !c.has(name):
			deleted = append(deleted, name)
		case !existed && c.has(name) && c.origin[name] == "":
			added = append(added, name)
		}
	}
	if len(added) == 0 || len(deleted) == 0 {
		return
	}
	byText, byBase, byLine := map[string]string{}, map[string][]string{}, map[string][]string{}
	lines := map[string]map[string]bool{}
	for _, old := range deleted {
		byText[string(c.before[old])] = old
		byBase[path.Base(old)] = append(byBase[path.Base(old)], old)
	}
	for _, name := range added {
		text, _ := c.ReadSource(c.path(name))
		if old, same := byText[string(text)]; same {
			c.origin[name] = old
			continue
		}
		for _, old := range deleted[len(lines):] {
			lines[old] = lineSet(c.before[old])
			for line := range lines[old] {
				byLine[line] = append(byLine[line], old)
			}
		}
		own, best := lineSet(text), 0.5
		for _, old := range renameCandidates(own, byLine, byBase[path.Base(name)]) {
			if share := overlap(own, lines[old]); share >= best {
				c.origin[name], best = old, share
			}
		}
	}
}

// maxCandidates keeps the search linear: a line or a name that more files share says little.
const maxCandidates = 16

// renameCandidates lists the files that have some rare lines of a file, and then its namesakes.
func renameCandidates(lines map[string]bool, byLine map[string][]string, namesakes []string) []string {
	shared := map[string]int{}
	for line := range lines {
		if holders := byLine[line]; len(holders) <= maxCandidates {
			for _, old := range holders {
				shared[old]++
			}
		}
	}
	likest := slices.Sorted(maps.Keys(shared))
	slices.SortStableFunc(likest, func(a, b string) int { return shared[b] - shared[a] })
	return slices.Concat(likest[:min(len(likest), maxCandidates)], namesakes[:min(len(namesakes), maxCandidates)])
}

func lineSet(text []byte) map[string]bool {
	set := map[string]bool{}
	for line := range bytes.Lines(text) {
		set[string(bytes.TrimSpace(line))] = true
	}
	return set
}

// overlap is the share of the larger set that the other has too.
func overlap(a, b map[string]bool) float64 {
	shared := 0
	for item := range a {
		if b[item] {
			shared++
		}
	}
	return float64(shared) / float64(max(len(a), len(b), 1))
}

// deleted lists the C files that are gone and were not renamed. Their loops may have moved.
func (c *Change) deleted() []string {
	renamed := map[string]bool{}
	for _, old := range c.origin {
		renamed[old] = true
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.before)), func(name string) bool {
		_, linked := slices.BinarySearch(c.links, name)
		return c.has(name) || linked || !isC(name) || renamed[name]
	})
}
