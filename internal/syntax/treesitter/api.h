// The part of tree-sitter's public API that fixpack calls. go-tree-sitter links the runtime in,
// but cgo cannot reach a header in another module. declarations_test.go holds these to the real ones.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct TSLanguage TSLanguage;
typedef struct TSParser TSParser;
typedef struct TSTree TSTree;
typedef struct TSQuery TSQuery;
typedef struct TSQueryCursor TSQueryCursor;

typedef enum { TSInputEncodingUTF8 } TSInputEncoding;
typedef enum { TSQuantifierZero } TSQuantifier;
typedef enum {
  TSQueryPredicateStepTypeDone,
  TSQueryPredicateStepTypeCapture,
  TSQueryPredicateStepTypeString,
} TSQueryPredicateStepType;
typedef enum {
  TSQueryErrorNone,
  TSQueryErrorSyntax,
  TSQueryErrorNodeType,
  TSQueryErrorField,
  TSQueryErrorCapture,
  TSQueryErrorStructure,
} TSQueryError;

typedef struct { uint32_t row; uint32_t column; } TSPoint;
typedef struct {
  void *payload;
  const char *(*read)(void *payload, uint32_t offset, TSPoint position, uint32_t *length);
  TSInputEncoding encoding;
} TSInput;
typedef struct { uint32_t context[4]; const void *id; const TSTree *tree; } TSNode;
typedef struct { const void *tree; const void *id; uint32_t context[3]; } TSTreeCursor;
typedef struct { TSNode node; uint32_t index; } TSQueryCapture;
typedef struct { uint32_t id; uint16_t pattern_index; uint16_t capture_count; const TSQueryCapture *captures; } TSQueryMatch;
typedef struct { TSQueryPredicateStepType type; uint32_t value_id; } TSQueryPredicateStep;

void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));

TSParser *ts_parser_new(void);
void ts_parser_delete(TSParser *);
bool ts_parser_set_language(TSParser *, const TSLanguage *);
void ts_parser_set_cancellation_flag(TSParser *, const size_t *flag);
TSTree *ts_parser_parse(TSParser *, const TSTree *old_tree, TSInput);

TSNode ts_tree_root_node(const TSTree *);
uint32_t ts_node_descendant_count(TSNode);
uint32_t ts_node_start_byte(TSNode);
uint32_t ts_node_end_byte(TSNode);
uint16_t ts_node_symbol(TSNode);
bool ts_node_is_named(TSNode);
bool ts_node_is_missing(TSNode);
bool ts_node_is_extra(TSNode);

TSTreeCursor ts_tree_cursor_new(TSNode);
void ts_tree_cursor_delete(TSTreeCursor *);
TSNode ts_tree_cursor_current_node(const TSTreeCursor *);
uint16_t ts_tree_cursor_current_field_id(const TSTreeCursor *);
bool ts_tree_cursor_goto_first_child(TSTreeCursor *);
bool ts_tree_cursor_goto_next_sibling(TSTreeCursor *);
bool ts_tree_cursor_goto_parent(TSTreeCursor *);

TSQuery *ts_query_new(const TSLanguage *, const char *, uint32_t, uint32_t *error_offset, TSQueryError *);
void ts_query_delete(TSQuery *);
uint32_t ts_query_pattern_count(const TSQuery *);
uint32_t ts_query_capture_count(const TSQuery *);
uint32_t ts_query_start_byte_for_pattern(const TSQuery *, uint32_t pattern);
const TSQueryPredicateStep *ts_query_predicates_for_pattern(const TSQuery *, uint32_t pattern, uint32_t *count);
const char *ts_query_capture_name_for_id(const TSQuery *, uint32_t id, uint32_t *length);
const char *ts_query_string_value_for_id(const TSQuery *, uint32_t id, uint32_t *length);
TSQuantifier ts_query_capture_quantifier_for_id(const TSQuery *, uint32_t pattern, uint32_t capture);

TSQueryCursor *ts_query_cursor_new(void);
void ts_query_cursor_delete(TSQueryCursor *);
void ts_query_cursor_set_match_limit(TSQueryCursor *, uint32_t);
bool ts_query_cursor_did_exceed_match_limit(const TSQueryCursor *);
void ts_query_cursor_exec(TSQueryCursor *, const TSQuery *, TSNode);
bool ts_query_cursor_next_match(TSQueryCursor *, TSQueryMatch *);
