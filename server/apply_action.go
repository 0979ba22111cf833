package server

import "context"

// applyAction makes the edit of a code action, for a client that takes only commands.
func (s *server) applyAction(ctx context.Context, snap *snapshot, in *intent) (outcome, error) {
	return s.applyIntent(ctx, snap, in, "Applied the action.")
}

// applyIntent builds an edit and has the client make it. The result of a success has the given message.
func (s *server) applyIntent(ctx context.Context, snap *snapshot, in *intent, message string) (outcome, error) {
	p, err := s.buildLatest(ctx, snap, in)
	if err == nil {
		err = s.apply(ctx, p, "Apply fixes")
	}
	if err != nil {
		return s.shown(failure(err))
	}
	// The edit is in plain view, so there is no need to announce it.
	return outcome{Success: true, Message: message}, nil
}
