package server

import (
	"context"
	"sync"
)

// background holds the goroutines that belong to no request.
type background struct {
	mu      sync.Mutex
	stopped bool
	group   sync.WaitGroup
}

// spawn runs work beside the requests. Its context ends with the session, which
// waits for it to return. It reports false if the session has ended already.
func (s *server) spawn(name string, work func(context.Context)) bool {
	b := &s.background
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.stopped {
		b.group.Go(func() { s.guard(name, func() { work(s.lifetime) }) })
	}
	return !b.stopped
}

func (b *background) wait() {
	b.mu.Lock()
	b.stopped = true
	b.mu.Unlock()
	b.group.Wait()
}
