package workspace

import "sync"

// Once computes a value for each key a single time. Other callers wait for it. The zero value is ready for use.
type Once[K comparable, V any] struct {
	mu     sync.Mutex
	values map[K]func() V
}

// Get returns the key's value.
func (o *Once[K, V]) Get(key K, compute func() V) V {
	value, _ := o.lookUp(key, compute)
	return value()
}

// Start begins to compute the key's value in the background, and returns a function that waits for it.
func (o *Once[K, V]) Start(key K, compute func() V) (wait func() V) {
	wait, first := o.lookUp(key, compute)
	if first {
		go wait()
	}
	return wait
}

func (o *Once[K, V]) lookUp(key K, compute func() V) (value func() V, first bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if value = o.values[key]; value != nil {
		return value, false
	}
	if o.values == nil {
		o.values = map[K]func() V{}
	}
	o.values[key] = sync.OnceValue(compute)
	return o.values[key], true
}

// Answer is the outcome of work that can fail.
type Answer[V any] struct {
	Value V
	Err   error
}

// Ask is Get for such work. A failure is kept like a value.
func Ask[K comparable, V any](known *Once[K, Answer[V]], key K, find func(K) (V, error)) (V, error) {
	a := known.Get(key, func() Answer[V] {
		value, err := find(key)
		return Answer[V]{value, err}
	})
	return a.Value, a.Err
}
