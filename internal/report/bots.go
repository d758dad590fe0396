package report

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
)

// object is a piece of a document that is only ever written.
type object = map[string]any

// SARIF is a 2.1.0 log with one run.
func (r *Review) SARIF(version string) any {
	var described []object
	for _, rule := range rules {
		help := rule.help + " See " + rule.page() + " in loopcast's repository."
		described = append(described, object{"id": rule.id, "name": rule.title, "shortDescription": object{"text": rule.title},
			"fullDescription": object{"text": rule.help}, "help": object{"text": help}, "defaultConfiguration": object{"level": rule.level}})
	}
	results := []object{}
	for _, f := range r.Findings {
		file := object{"uri": strings.ReplaceAll((&url.URL{Path: f.File}).EscapedPath(), ":", "%3A")}
		result := object{
			"ruleId": f.Rule, "ruleIndex": ruleIndex(f.Rule), "level": f.rule().level,
			// In plain text, SARIF takes "[text](target)" for a link. reviewdog posts the Markdown form, or else the plain one as if it were Markdown.
			"message":             object{"text": strings.ReplaceAll(f.text(), "](", "] ("), "markdown": markdownMessage(f.text())},
			"locations":           []object{{"physicalLocation": object{"artifactLocation": file, "region": object{"startLine": f.Line, "endLine": f.Line}}}},
			"partialFingerprints": object{"loopcast/v1": f.Fingerprint},
		}
		var replacements []object
		for _, s := range f.Suggestions {
			replacements = append(
				replacements,
				object{"deletedRegion": object{"startLine": s.Line, "endLine": s.EndLine}, "insertedContent": object{"text": s.Text}},
			)
		}
		if len(replacements) > 0 {
			result["fixes"] = []object{
				{
					"description":     object{"text": cmp.Or(f.Variant, "mend the directive")},
					"artifactChanges": []object{{"artifactLocation": file, "replacements": replacements}},
				},
			}
		}
		results = append(results, result)
	}
	return object{"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": []object{{
		"tool": object{"driver": object{"name": "loopcast", "version": version, "rules": described}}, "columnKind": "utf16CodeUnits", "results": results,
	}}}
}

// RDJSONL is one reviewdog diagnostic on each line. Its messages become comments, so they are Markdown.
func (r *Review) RDJSONL() ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	for _, f := range r.Findings {
		for _, diagnostic := range f.diagnostics() {
			if err := encoder.Encode(diagnostic); err != nil {
				return nil, err
			}
		}
	}
	return out.Bytes(), nil
}

// diagnostics gives each suggestion a comment on just its own lines, since reviewdog posts no other.
func (f Finding) diagnostics() (list []object) {
	diagnostic := func(message string, lines object, suggestions ...object) object {
		return object{
			"message":     markdownMessage(message),
			"location":    object{"path": f.File, "range": lines},
			"severity":    map[string]string{"error": "ERROR", "warning": "WARNING", "note": "INFO"}[f.rule().level],
			"source":      object{"name": "loopcast"},
			"code":        object{"value": f.Rule},
			"suggestions": append([]object{}, suggestions...),
		}
	}
	message := f.text()
	for _, s := range f.Suggestions {
		lines := object{"start": object{"line": s.Line, "column": 1}, "end": object{"line": s.EndLine, "column": s.EndColumn}}
		list = append(list, diagnostic(message, lines, object{"text": s.Text, "range": lines}))
		message = fmt.Sprintf("The suggestion for line %d needs this one too.", f.Line)
	}
	// Those lines may all be unchanged, and reviewdog's filter would then drop the finding.
	if len(list) == 0 || f.Line < f.Suggestions[0].Line || f.Line > f.Suggestions[0].EndLine {
		list = append(list, diagnostic(f.text(), object{"start": object{"line": f.Line}}))
	}
	return list
}

// GitHub is one workflow command on each line.
func (r *Review) GitHub() (out []byte) {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace
	property := func(text string) string { return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(data(text)) }
	for _, f := range r.Findings {
		message := f.text()
		for _, s := range f.Suggestions {
			if s.Line == s.EndLine {
				message += fmt.Sprintf("\n\nLine %d becomes:", s.Line)
			} else {
				message += fmt.Sprintf("\n\nLines %d to %d become:", s.Line, s.EndLine)
			}
			for line := range strings.Lines(s.Text) {
				message += "\n" + visible(line)
			}
		}
		level := strings.Replace(f.rule().level, "note", "notice", 1)
		out = fmt.Appendf(out, "::%s file=%s,line=%d,title=%s::%s\n", level, property(f.File), f.Line, property("loopcast "+f.Rule), data(message))
	}
	return out
}

// GitLab is a Code Quality report.
func (r *Review) GitLab() any {
	items := []object{}
	for _, f := range r.Findings {
		items = append(items, object{"description": f.text(), "check_name": f.Rule, "fingerprint": f.Fingerprint,
			"severity": map[string]string{"error": "critical", "warning": "major", "note": "info"}[f.rule().level],
			"location": object{"path": f.File, "lines": object{"begin": f.Line}}})
	}
	return items
}
