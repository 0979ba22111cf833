#pragma once

#include "api.h"

enum { FLAT_NAMED = 1, FLAT_MISSING = 2, FLAT_EXTRA = 4 };

typedef struct {
  uint32_t start, end;
  int32_t parent; // index, or -1 for the root
  int32_t after;  // index of the first node that is no descendant
  uint16_t symbol;
  uint8_t field, flags;
} flat_node;

typedef struct {
  flat_node *nodes; // the caller frees it
  uint32_t count;   // 0 if the tree is too deep
} flat_tree;

// flatten returns the nodes of a tree in pre-order, unless one lies more than max_depth levels below the root.
flat_tree flatten(const TSTree *, uint32_t max_depth);
