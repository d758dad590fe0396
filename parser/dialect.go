package parser

import "github.com/loopcast/loopcast/internal/syntax/ast"

// dialectOf reads the flags that change what code means. A later flag overrides an earlier one.
func dialectOf(flags []string) (d ast.Dialect) {
	for _, flag := range flags {
		switch flag {
		case "-ffast-math", "-Ofast", "-ffp-model=fast", "/fp:fast":
			d.ReordersFP, d.IgnoresErrno = true, true
		case "-fno-fast-math", "-ffp-model=precise", "/fp:precise":
			d.ReordersFP, d.IgnoresErrno = false, false
		case "-funsafe-math-optimizations", "-fassociative-math":
			d.ReordersFP = true
		case "-fno-unsafe-math-optimizations", "-fno-associative-math":
			d.ReordersFP = false
		case "-fno-math-errno", "-fmath-errno":
			d.IgnoresErrno = flag == "-fno-math-errno"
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
