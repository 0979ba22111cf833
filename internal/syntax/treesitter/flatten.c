#include "flatten.h"

#include <stdlib.h>

static flat_node current(const TSTreeCursor *cursor, int32_t parent) {
  TSNode node = ts_tree_cursor_current_node(cursor);
  return (flat_node){
      .start = ts_node_start_byte(node),
      .end = ts_node_end_byte(node),
      .parent = parent,
      .symbol = ts_node_symbol(node),
      .field = ts_tree_cursor_current_field_id(cursor),
      .flags = ts_node_is_named(node) * FLAT_NAMED | ts_node_is_missing(node) * FLAT_MISSING |
               ts_node_is_extra(node) * FLAT_EXTRA,
  };
}

// flatten loops rather than recurses: input decides the depth, and C stacks are small.
flat_tree flatten(const TSTree *tree, uint32_t max_depth) {
  TSNode root = ts_tree_root_node(tree);
  uint32_t capacity = ts_node_descendant_count(root);
  flat_tree out = {malloc(capacity * sizeof(flat_node)), 0};
  TSTreeCursor cursor = ts_tree_cursor_new(root);
  int32_t parent = -1;
  uint32_t depth = 0;
  for (bool more = true; more;) {
    if (out.count == capacity) {
      capacity *= 2;
      out.nodes = realloc(out.nodes, capacity * sizeof(flat_node));
    }
    if (!out.nodes) abort();
    if (depth > max_depth) {
      out.count = 0;
      break;
    }
    int32_t at = out.count++;
    out.nodes[at] = current(&cursor, parent);
    if (ts_tree_cursor_goto_first_child(&cursor)) {
      parent = at;
      depth++;
      continue;
    }
    out.nodes[at].after = out.count;
    // Go up until there is a next sibling. Each parent on the way ends here.
    for (;;) {
      more = ts_tree_cursor_goto_next_sibling(&cursor);
      if (more) break;
      bool has_parent = ts_tree_cursor_goto_parent(&cursor);
      if (!has_parent) break;
      out.nodes[parent].after = out.count;
      parent = out.nodes[parent].parent;
      depth--;
    }
  }
  ts_tree_cursor_delete(&cursor);
  return out;
}
