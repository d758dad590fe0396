package files

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// Pair is one key of a YAML mapping, in lower case, with its value.
type Pair struct {
	Key  string
	Line int
	Node *yaml.Node
}

// Mapping is a YAML document's top level, in order.
type Mapping []Pair

// Value finds a key's value, or returns nil.
func (m Mapping) Value(key string) *yaml.Node {
	if i := slices.IndexFunc(m, func(p Pair) bool { return p.Key == key }); i >= 0 {
		return m[i].Node
	}
	return nil
}

// YAMLMapping reads a document that is one mapping, or empty. Errors name the file and line.
func YAMLMapping(path string, text []byte) (Mapping, error) {
	var documents []yaml.Node
	if err := yaml.Load(text, &documents, yaml.WithAllDocuments()); err != nil {
		if failed, ok := errors.AsType[*yaml.LoadError](err); ok {
			return nil, fmt.Errorf("%s:%d: %s", path, max(failed.Mark.Line, 1), failed.Message)
		}
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var pairs Mapping
	for _, document := range documents {
		root := &document
		if root.Kind == yaml.DocumentNode && len(root.Content) == 1 {
			root = root.Content[0]
		}
		if root.ShortTag() == "!!null" {
			continue
		} else if root.Kind != yaml.MappingNode {
			return nil, fmt.Errorf("%s:%d: expected lines of \"key: value\"", path, root.Line)
		}
		for pair := range slices.Chunk(root.Content, 2) {
			key, value := strings.ToLower(pair[0].Value), pair[1]
			if pairs.Value(key) != nil {
				return nil, fmt.Errorf("%s:%d: %s is given twice", path, pair[0].Line, key)
			}
			if value.Kind == yaml.AliasNode {
				value = value.Alias
			}
			pairs = append(pairs, Pair{key, pair[0].Line, value})
		}
	}
	return pairs, nil
}

// YAMLLine writes one key with a text value, quoted and folded as needed.
func YAMLLine(key, value string) string {
	text, _ := yaml.Dump(map[string]string{key: value}, yaml.WithLineWidth(110)) // a map of strings cannot fail
	return string(text)
}
