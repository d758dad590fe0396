package report

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestMarkdownKeepsTextAsText(t *testing.T) {
	for message, want := range map[string]string{
		"a[i*n] and `b[j*n]`":     "a\\[i\\*n\\] and `b[j*n]`",
		"![x](y) <b>&lt;":         `\!\[x\](y) &lt;b&gt;&amp;lt;`,
		"@team #1":                `\@&#8203;team \#&#8203;1`,
		"https://www.example.com": "https:&#8203;//www&#8203;.example.com",
		"one\n# two\u202e":        `one\\n\#&#8203; two\\u202e`,
		"`a<b>` and a stray ` *":  "<code>a&lt;b&gt;</code> and a stray  \\*",
	} {
		assert.Equal(t, want, markdownMessage(message))
	}
	assert.Equal(t, "<code>a\\`b</code>", markdownCode("a`b"))
}

func TestCodeCannotCloseItsFence(t *testing.T) {
	assert.Equal(t, "\n`````diff\n ````\n+a\\r```\n`````\n", markdownDiff(" ````\n+a\r```\r\n"))
}

func TestLongSummaryFitsOneComment(t *testing.T) {
	finding := Finding{Rule: Race, File: "k.c", Line: 1, Function: "f", Message: strings.Repeat("word ", 100)}
	summary := string((&Review{Regions: 500, Findings: slices.Repeat([]Finding{finding}, 500)}).Markdown())
	assert.Less(t, len(summary), 65536)
	assert.Contains(t, summary, "500 findings")
	assert.Regexp(t, `\n\d+ more entries do not fit here`, summary)
}
