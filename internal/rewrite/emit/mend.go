package emit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/loopcast/loopcast/internal/rewrite/schedule"
	"github.com/loopcast/loopcast/internal/syntax/ast"
)

// directives is those of some code, with the statements that they govern.
type directives []*ast.Node

func directivesIn(statements []*ast.Node) (list directives) {
	for n := range ast.Within(statements...) {
		if n.Kind == ast.Omp {
			list = append(list, n)
		}
	}
	return list
}

func (list directives) count(word string) (count int) {
	for _, n := range list {
		count += int(ast.Truth(n.Directive.Has(word)))
	}
	return count
}

// clauses lists the items of one kind of clause, each with its modifier.
func (list directives) clauses(name string) (texts []string) {
	for _, n := range list {
		for _, c := range n.Directive.Clauses {
			for i := 0; c.Name == name && i < max(len(c.Args), 1); i++ {
				texts = append(texts, ast.Clause{Name: name, Modifier: c.Modifier, Args: c.Args[i:min(i+1, len(c.Args))]}.String())
			}
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// divided lists the lines of the loops that are shared out.
func (list directives) divided() (lines []int) {
	for _, n := range list {
		if n.Directive.Shares() && n.Body().IsLoop() {
			lines = append(lines, n.Body().Loop.Header.Line())
		}
	}
	return slices.Compact(lines)
}

// mapsAgain reports whether a map clause stands inside the region's outermost loop.
func (list directives) mapsAgain(region *schedule.Region) bool {
	return slices.ContainsFunc(list, func(n *ast.Node) bool {
		return n.Directive.Clause("map") != nil && !n.Span.Contains(region.Loops[0].Node.Span)
	})
}

// mendOf says what a variant does to the directives that a region has, or returns "" if it is no mere change to them.
func mendOf(r schedule.Recipe, region *schedule.Region, statements []*ast.Node) string {
	was, now := directivesIn(region.Statements), directivesIn(statements)
	differ := func(clause string) bool { return !slices.Equal(was.clauses(clause), now.clauses(clause)) }
	threaded := r.Base == schedule.CPU && !region.Offloaded() && was.count("parallel")+was.count("for") > 0
	offloaded := r.Base == schedule.GPU && region.Offloaded()
	lock := map[bool]string{false: "atomic", true: "critical section"}[was.count("critical") > 0]
	switch {
	case !threaded && !offloaded:
		return ""
	case r.Unlock && differ("reduction"):
		return "replacing the " + lock + " by a reduction"
	case r.Unlock && now.count("atomic") > was.count("atomic"):
		return "replacing the critical section by an atomic"
	case r.Unlock:
		return "removing the needless " + lock
	case r.Team:
		return "starting the team once, outside the loop"
	case offloaded && (was.count("teams") == 0 || was.count("parallel") == 0):
		return "spreading the loop over teams and threads"
	case offloaded && was.mapsAgain(region) && !now.mapsAgain(region):
		return "mapping the data once, outside the loop"
	case r.Restructures() || r.Interchange:
		return "keeping its threads"
	case !slices.Equal(was.divided(), now.divided()) && len(now.divided()) > 0:
		return fmt.Sprint("moving the directive to line ", now.divided()[0])
	case differ("collapse"):
		return map[bool]string{false: "no longer collapsing the loops", true: "collapsing the loops"}[r.Collapse]
	case differ("schedule"):
		return "changing to " + strings.Join(append(now.clauses("schedule"), "the default schedule")[:1], "")
	case r.Threads > 0:
		return fmt.Sprintf("using %d threads", r.Threads)
	case differ("map"):
		return "narrowing the map clauses"
	}
	return "rewriting the directive"
}
