#pragma once

#include "api.h"

typedef enum { PARSE_DONE, PARSE_TOO_DEEP, PARSE_TOO_LARGE, PARSE_TOO_COSTLY } parse_status;

// A parse_cost is what a parse has used, or may use. Unlike time, it depends on the text alone.
typedef struct {
  uint64_t depth;  // entries on the parser's stack
  uint64_t memory; // bytes in use
  uint64_t work;   // bytes read and allocated so far
} parse_cost;

typedef struct {
  parse_status status;
  TSTree *tree;         // only if the status is PARSE_DONE
  struct block *blocks; // all the memory of the tree
  bool is_large;
} parse_result;

// meter_install hooks tree-sitter's allocator. Outside a parse it is still malloc.
void meter_install(void);

// metered_parse parses src, and gives up past a limit. The result must go to free_parse.
parse_result metered_parse(const TSLanguage *, const char *src, uint32_t length, parse_cost limit);

// free_parse takes the place of ts_tree_delete.
void free_parse(parse_result);
