// This tree-sitter has no limit on a query's work, so the work is reckoned from the state of its cursor.
#include "querymeter.h"

#include "private.h"

// Tree-sitter keeps a match's depth in 16 bits. Deeper down nothing matches, not even the heartbeat.
enum { MAX_DEPTH = 60000 };

static uint32_t capture_count(const TSQueryCursor *cursor, const QueryState *match) {
  const CaptureList *lists = cursor->capture_list_pool.list.contents;
  return match->capture_list_id < cursor->capture_list_pool.list.size ? lists[match->capture_list_id].size : 0;
}

// step_cost is the work at one node. Tree-sitter visits each partial match, and compares
// its captures with those of every other that began at the same depth with the same pattern.
static uint64_t step_cost(const TSQueryCursor *cursor) {
  const QueryState *matches = cursor->states.contents;
  uint64_t cost = 1 + cursor->finished_states.size;
  uint64_t rivals = 0;
  for (uint32_t i = 0; i < cursor->states.size; i++) {
    const QueryState *match = &matches[i];
    bool same_start = i > 0 && match->start_depth == match[-1].start_depth && match->pattern_index == match[-1].pattern_index;
    rivals = same_start ? rivals + 1 : 0;
    cost += 1 + rivals * (1 + capture_count(cursor, match));
  }
  return cost;
}

query_status next_match(TSQueryCursor *cursor, TSQueryMatch *match, int64_t *budget) {
  for (;;) {
    bool found = ts_query_cursor_next_match(cursor, match);
    *budget -= step_cost(cursor);
    if (ts_query_cursor_did_exceed_match_limit(cursor)) return QUERY_TOO_WIDE;
    if (cursor->depth > MAX_DEPTH) return QUERY_TOO_DEEP;
    if (*budget < 0) return QUERY_TOO_COSTLY;
    if (!found) return QUERY_DONE;
    if (match->capture_count > 0) return QUERY_MATCH;
  }
}
