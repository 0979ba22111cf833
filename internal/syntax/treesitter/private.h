// The private structs of tree-sitter that the meters rely on. declarations_test.go holds the size of
// each, and the place and size of each field, to the real ones. A field named "unread" is only padding.
#pragma once

#include "api.h"

// A StackNode is an entry of the parser's stack. Only its size matters.
typedef struct { uint64_t unread[29]; } StackNode;

typedef struct { const void *contents; uint32_t size; uint32_t capacity; } Array;

// A QueryState is a partial match.
typedef struct {
  uint32_t id;
  uint32_t capture_list_id;
  uint16_t start_depth;
  uint16_t step_index;
  uint16_t pattern_index;
  uint16_t unread;
} QueryState;

typedef struct { const TSQueryCapture *contents; uint32_t size; uint32_t capacity; } CaptureList;
typedef struct { Array list; uint32_t unread[6]; } CaptureListPool;

struct TSQueryCursor {
  const TSQuery *query;
  TSTreeCursor cursor;
  Array states;
  Array finished_states;
  CaptureListPool capture_list_pool;
  uint32_t depth;
  uint32_t unread[9];
};
