package report

import (
	"fmt"
	"strings"
)

// markdownText keeps text as text: no markup, link, mention or reference can come of it.
func markdownText(text string) string {
	var out strings.Builder
	for _, r := range Plain(text) {
		switch {
		case r == '<' || r == '>' || r == '&':
			out.WriteString(map[rune]string{'<': "&lt;", '>': "&gt;", '&': "&amp;"}[r])
		case r == '@' || r == '#':
			out.WriteString(`\` + string(r) + "&#8203;")
		case strings.ContainsRune("\\`*_[]|~$!", r):
			out.WriteString(`\` + string(r))
		default:
			out.WriteRune(r)
		}
	}
	return strings.NewReplacer("://", ":&#8203;//", "www.", "www&#8203;.").Replace(out.String())
}

// markdownDiff writes a patch in a fence that is longer than any run of backticks in it.
func markdownDiff(diff string) string {
	var lines []string
	for line := range strings.Lines(diff) {
		lines = append(lines, visible(line))
	}
	ticks := 3
	for run := range strings.FieldsFuncSeq(diff, func(r rune) bool { return r != '`' }) {
		ticks = max(ticks, len(run)+1)
	}
	return fmt.Sprintf("\n%sdiff\n%s\n%[1]s\n", strings.Repeat("`", ticks), strings.Join(lines, "\n"))
}

// markdownCode writes a code span. Angle brackets are spelled out, so that even a careless renderer sees no tag.
func markdownCode(text string) string {
	text = Plain(text)
	if strings.ContainsAny(text, "<`") {
		return "<code>" + markdownText(text) + "</code>"
	}
	return "`" + text + "`"
}

// markdownMessage writes a message whose code stands between backticks.
func markdownMessage(message string) string {
	parts := strings.Split(message, "`")
	for i, part := range parts {
		parts[i] = markdownText(part)
		if i%2 == 1 && i < len(parts)-1 && part != "" {
			parts[i] = markdownCode(part)
		}
	}
	return strings.Join(parts, "")
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func (r *Review) headline() string {
	nests := plural(r.Regions, "loop nest")
	headline := "No findings: the change touches no loop nest."
	switch {
	case len(r.Findings) > 0:
		headline = plural(len(r.Findings), "finding") + " in the " + nests + " that the change touches. Times are predictions."
	case r.Regions > 0:
		headline = "No findings in the " + nests + " that the change touches."
	case len(r.Unread)+len(r.Problems)+len(r.Ignores) > 0:
		headline = "No findings in what was reviewed."
	}
	if len(r.Unread)+len(r.Problems) > 0 {
		headline += " Part of the change was not read."
	}
	if len(r.Ignores) > 0 {
		headline += " It adds " + plural(len(r.Ignores), "ignore comment") + "."
	}
	return headline
}

// markdownList writes some items under a heading, if there are any.
func markdownList(heading string, items []string) (blocks []string) {
	for i, item := range items {
		if i == 0 {
			blocks = append(blocks, "\n### "+heading+"\n\n")
		}
		blocks = append(blocks, "- "+item+"\n")
	}
	return blocks
}

// gaps lists what the review did not cover.
func (r *Review) gaps() []string {
	var unread, ignores []string
	for _, problem := range r.Problems {
		unread = append(unread, markdownCode(problem))
	}
	for _, l := range r.Unread {
		unread = append(unread, markdownCode(l.String())+": "+markdownText(l.Reason))
	}
	for _, l := range r.Ignores {
		ignores = append(ignores, markdownCode(l.String()))
	}
	return append(markdownList("Not reviewed", unread), markdownList("Comments that switch the review off", ignores)...)
}

// maxComment is a little under the most that GitHub takes in one comment.
const maxComment = 60_000

const maxWarnings = 10

// Markdown is one summary, to post as a comment.
func (r *Review) Markdown() []byte {
	blocks := r.loopTable()
	for _, f := range r.Findings {
		block := fmt.Sprintf(
			"\n### %s in %s\n\n%s (rule `%s`)\n\n%s\n",
			f.rule().title,
			markdownCode(f.Function),
			markdownCode(fmt.Sprintf("%s:%d", f.File, f.Line)),
			f.Rule,
			markdownMessage(f.Message),
		)
		if len(f.Assumptions) > 0 {
			block += "\nAssumes: " + markdownText(strings.Join(f.Assumptions, "; ")) + ".\n"
		}
		if len(f.Suggestions) > 0 {
			block += markdownDiff(f.Diff)
		}
		blocks = append(blocks, block)
	}
	blocks = append(blocks, r.gaps()...)
	if len(r.Unsized) > 0 {
		block := "\n<details><summary>No advice without sizes for " + plural(len(r.Unsized), "loop") + "</summary>\n\n" +
			"Give them in a comment above the function, or under `sizes` in `.loopcast.yaml`.\n\n"
		for _, u := range r.Unsized[:min(len(r.Unsized), maxLoopRows)] {
			block += fmt.Sprintf("- %s in %s%s. Add %s.\n", markdownCode(fmt.Sprintf("%s:%d", u.File, u.Line)), markdownCode(u.Function),
				prefixed(": ", markdownText(strings.Join(u.BreakEven, ", "))), markdownCode(u.howToSet()))
		}
		blocks = append(blocks, block+"\n</details>\n")
	}
	if len(r.Warnings) > 0 {
		block := "\n<details><summary>" + plural(len(r.Warnings), "warning") + " about code that was not read</summary>\n\n"
		for _, warning := range r.Warnings[:min(len(r.Warnings), maxWarnings)] {
			block += "- " + markdownCode(warning) + "\n"
		}
		blocks = append(blocks, block+"\n</details>\n")
	}
	out := []byte("## loopcast\n\n" + r.headline() + "\n")
	for i, block := range blocks {
		if len(out)+len(block) > maxComment {
			return fmt.Appendf(out, "\n%d more entries do not fit here; `--format json` has them all.\n", len(blocks)-i)
		}
		out = append(out, block...)
	}
	return out
}
