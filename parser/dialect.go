package parser

import (
	"github.com/loopcast/loopcast/internal/syntax/ast"

	"github.com/loopcast/loopcast/internal/base/toolchain"
)

// dialectOf reads the flags that change what code means. A later flag overrides an earlier one.
func dialectOf(flags []string) (d ast.Dialect) {
	t := toolchain.Parse(flags)
	d.ReordersFP, d.IgnoresErrno = t.Reassociates, t.NoErrno
	for _, flag := range flags {
		switch flag {
		case "-frounding-math", "-ffp-model=strict", "/fp:strict":
			d.SetsRounding = true
		case "-fno-strict-aliasing":
			d.PunsTypes = true
		case "-fwrapv", "-fno-strict-overflow":
			d.WrapsSigned = true
		}
	}
	return d
}

// commonDialect allows what two builds both allow.
func commonDialect(a, b ast.Dialect) ast.Dialect {
	return ast.Dialect{
		ReordersFP:   a.ReordersFP && b.ReordersFP,
		IgnoresErrno: a.IgnoresErrno && b.IgnoresErrno,
		SetsRounding: a.SetsRounding || b.SetsRounding,
		PunsTypes:    a.PunsTypes || b.PunsTypes,
		WrapsSigned:  a.WrapsSigned || b.WrapsSigned,
	}
}
