package config

import "slices"

// Outline holds the offsets at which a file can be split between its top-level blocks, from 0 to its length.
type Outline []int

// NewOutline finds the blocks of HCL text without parsing it.
func NewOutline(text []byte) Outline {
	o, _ := outline(text)
	return o
}

// outline also returns the first limit that the text is past, or nil.
func outline(text []byte) (Outline, *excess) {
	s := scanner{src: text, argument: -1, ends: Outline{0}}
	past := s.scan()
	if len(s.ends) == 1 || s.ends[len(s.ends)-1] < len(text) {
		s.ends = append(s.ends, len(text))
	}
	return s.ends, past
}

// Widen returns the shortest stretch that holds a given one and cuts through no block.
func (o Outline) Widen(start, end int) (int, int) {
	first, exact := slices.BinarySearch(o, start)
	if !exact {
		first--
	}
	last, _ := slices.BinarySearch(o, end)
	return o[first], o[min(last, len(o)-1)]
}
