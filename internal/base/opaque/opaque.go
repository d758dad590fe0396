// Package opaque lets a public type carry an internal value that only this
// module can take out again.
package opaque

// Box holds a value. Public handles embed it through an unexported alias.
type Box[T any] struct{ value T }

// Seal puts a value in a box.
func Seal[T any](value T) Box[T] { return Box[T]{value} }

func (b Box[T]) open() T { return b.value }

// Open returns the value of a handle that embeds a Box.
func Open[T any](handle interface{ open() T }) T { return handle.open() }
