// Package sizes reads and writes lists of NAME=VALUE.
package sizes

import (
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Largest is the greatest magnitude of a size. Beyond it, float64 skips integers.
const Largest = 1 << 53

var spacedEquals = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\s*=\s*`) })

// Parse reads "n=512 m=64". Commas or semicolons may follow the values.
func Parse(text string) (map[string]float64, error) {
	if strings.Contains(text, " =") || strings.Contains(text, "= ") {
		text = spacedEquals().ReplaceAllString(text, "=")
	}
	set := map[string]float64{}
	for pair := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" \t\r\n\u00a0,;", r) }) {
		name, number, _ := strings.Cut(pair, "=")
		value, err := strconv.ParseFloat(number, 64)
		if name == "" || err != nil {
			return nil, fmt.Errorf("%q is not NAME=NUMBER", pair)
		}
		set[name] = value
	}
	return set, Check(set)
}

// Check refuses values that are not finite or are too large to count with.
func Check(set map[string]float64) error {
	for name, value := range set {
		if !(math.Abs(value) <= Largest) {
			return fmt.Errorf("the size %s=%g is not between -2^53 and 2^53", name, value)
		}
	}
	return nil
}

// Format writes what Parse reads, sorted by name.
func Format(set map[string]float64) string {
	pairs := make([]string, 0, len(set))
	for _, name := range slices.Sorted(maps.Keys(set)) {
		pairs = append(pairs, name+"="+Number(set[name]))
	}
	return strings.Join(pairs, " ")
}

// Number writes a size without an exponent.
func Number(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
