package execution

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/loopcast/loopcast/internal/syntax/ast"
)

var (
	leadingInteger = regexp.MustCompile(`^\s*[-+]?\d+`)
	leadingReal    = regexp.MustCompile(`^\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?`)
	leadingWord    = regexp.MustCompile(`^\s*\S+`)
	conversion     = regexp.MustCompile(`^%\d*[hlzjL]*([diufgesc])`)
)

// leadingNumber reads what strtod or strtol would, and says how many bytes that took.
func leadingNumber(text string, form *regexp.Regexp) (value, int) {
	digits := form.FindString(text)
	x, _ := strconv.ParseFloat(strings.TrimSpace(digits), 64) // no digits give 0, as in C
	if form == leadingInteger {
		return integer(int64(x)), len(digits)
	}
	return real(x), len(digits)
}

func (c libraryCall) strings(name string) (value, bool) {
	switch name {
	case "atoi", "atol", "atoll", "strtol", "strtoll", "strtoul", "strtoull":
		return c.parseNumber(leadingInteger), true
	case "atof", "strtod", "strtof":
		return c.parseNumber(leadingReal), true
	case "strcmp", "strncmp", "strcasecmp", "strncasecmp":
		return c.compareTexts(strings.Contains(name, "case")), true
	case "strlen":
		if text, known := c.text(c.arg(0)); known {
			return integer(int64(len(text))), true
		}
		return nothingKnown, true
	case "strcpy", "strncpy":
		c.copyText(c.arg(0), "", c.arg(1))
		return c.arg(0), true
	case "strcat":
		start, _ := c.text(c.arg(0))
		c.copyText(c.arg(0), start, c.arg(1))
		return c.arg(0), true
	case "strdup":
		block := c.allocate(nothingKnown, data)
		c.copyText(block, "", c.arg(0))
		return block, true
	case "strchr":
		return c.find(string(rune(c.arg(1).bits)), c.arg(1).certain()), true
	case "strstr":
		return c.find(c.text(c.arg(1))), true
	case "sscanf":
		return c.scanText(), true
	}
	return nothingKnown, false
}

func (c libraryCall) parseNumber(form *regexp.Regexp) value {
	text, known := c.text(c.arg(0))
	number, length := leadingNumber(text, form)
	c.store(c.target(1), c.arg(0).plus(int64(length)), nil)
	switch {
	case known:
		return number
	case form == leadingInteger:
		return c.unknownSize(origin{node: c.node})
	}
	return nothingKnown
}

func (c libraryCall) compareTexts(anyCase bool) value {
	a, knownA := c.text(c.arg(0))
	b, knownB := c.text(c.arg(1))
	if !knownA || !knownB {
		return nothingKnown
	}
	if limit := int(c.arg(2).bits); len(c.args) > 2 && limit >= 0 {
		a, b = a[:min(len(a), limit)], b[:min(len(b), limit)]
	}
	if anyCase {
		a, b = strings.ToLower(a), strings.ToLower(b)
	}
	return integer(int64(strings.Compare(a, b)))
}

func (c libraryCall) copyText(to value, start string, from value) {
	if text, known := c.text(from); known {
		c.putText(to, start+text)
	} else {
		c.fill(to, integer(1), data)
	}
}

func (c libraryCall) find(part string, partKnown bool) value {
	text, known := c.text(c.arg(0))
	at := strings.Index(text, part)
	switch {
	case !known || !partKnown:
		return nothingKnown
	case at < 0:
		return integer(0)
	}
	return c.arg(0).plus(int64(at))
}

// scanText is sscanf, for numbers and words.
func (c libraryCall) scanText() value {
	text, textKnown := c.text(c.arg(0))
	format, formatKnown := c.text(c.arg(1))
	if !textKnown || !formatKnown {
		return c.scanUnknown(2)
	}
	done := 0
	for format = strings.TrimSpace(format); format != "" && text != ""; format = strings.TrimSpace(format) {
		found := conversion.FindStringSubmatch(format)
		if found == nil && format[0] == '%' {
			return c.scanUnknown(2 + done)
		} else if found == nil && text[0] == format[0] {
			text, format = text[1:], format[1:]
			continue
		} else if found == nil {
			break
		}
		length := c.scanField(found[1], text, c.target(2+done))
		if length == 0 {
			break
		}
		text, format = text[length:], format[len(found[0]):]
		done++
	}
	return integer(int64(done))
}

func (c libraryCall) scanField(letter, text string, target place) (length int) {
	var v value
	switch letter {
	case "s":
		word := leadingWord.FindString(text)
		c.putText(target.value, strings.TrimSpace(word))
		return len(word)
	case "c":
		v, length, target.typ = integer(int64(text[0])), 1, ast.CharType
	case "f", "g", "e":
		v, length = leadingNumber(text, leadingReal)
	default:
		v, length = leadingNumber(text, leadingInteger)
	}
	if length > 0 {
		c.store(target, v, nil)
	}
	return length
}
