// Tree-sitter can be cancelled only between its steps, and its last step through a text full of errors
// can take gigabytes. So the meter keeps a list of a parse's blocks of memory. Then it can jump out
// of the parser at any point, and still free them all.
#include "meter.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "private.h"

// A block stands before each piece of memory that a parse allocates.
typedef struct block {
  struct block *next;
  struct block **link; // the pointer that points to this block
  size_t size;
} block;

// The text is handed out in small chunks, so that a scanner that goes back over it is charged again.
// To lex a byte takes about as long as to allocate READ_COST of them.
enum { CHUNK = 256, READ_COST = 8 };

// LARGE_WORK is about the work of a parse of a megabyte.
enum { LARGE_WORK = 32 << 20 };

typedef struct {
  const char *src;
  uint32_t length;
  parse_cost used, limit;
  parse_result result;
  size_t cancelled; // the parser's cancellation flag
  jmp_buf escape;
} meter;

// running is the meter of the parse on this thread, or NULL.
static _Thread_local meter *running;

// check cancels a parse that is past a limit, and jumps out of one that has then gone an eighth further.
static void check(meter *m, uint64_t used, uint64_t limit, parse_status status) {
  if (used <= limit) return;
  if (!m->cancelled) m->result.status = status;
  m->cancelled = 1;
  if (used > limit + limit / 8) longjmp(m->escape, 1);
}

// must aborts if an allocation failed, because tree-sitter never checks for NULL.
static void *must(void *memory, size_t size) {
  if (!memory && size) abort();
  return memory;
}

static void *allocate(size_t size) {
  meter *m = running;
  if (!m) return must(malloc(size), size);
  // Nothing tells the depth of the parser's stack, but hardly any other block has the size of its entries.
  m->used.depth += size == sizeof(StackNode);
  m->used.memory += sizeof(block) + size;
  m->used.work += size;
  check(m, m->used.depth, m->limit.depth, PARSE_TOO_DEEP);
  check(m, m->used.memory, m->limit.memory, PARSE_TOO_LARGE);
  check(m, m->used.work, m->limit.work, PARSE_TOO_COSTLY);

  block *b = must(malloc(sizeof(block) + size), sizeof(block));
  *b = (block){.next = m->result.blocks, .link = &m->result.blocks, .size = size};
  if (b->next) b->next->link = &b->next;
  m->result.blocks = b;
  return b + 1;
}

static void release(void *memory) {
  meter *m = running;
  if (!m || !memory) {
    free(memory);
    return;
  }
  block *b = (block *)memory - 1;
  m->used.depth -= b->size == sizeof(StackNode);
  m->used.memory -= sizeof(block) + b->size;
  *b->link = b->next;
  if (b->next) b->next->link = b->link;
  free(b);
}

static void *allocate_zeroed(size_t count, size_t size) { return memset(allocate(count * size), 0, count * size); }

static void *reallocate(void *memory, size_t size) {
  if (!running) return must(realloc(memory, size), size);
  if (!memory) return allocate(size);
  size_t old_size = ((block *)memory - 1)->size;
  void *moved = memcpy(allocate(size), memory, size < old_size ? size : old_size);
  release(memory);
  return moved;
}

void meter_install(void) { ts_set_allocator(allocate, allocate_zeroed, reallocate, release); }

static const char *read_chunk(void *payload, uint32_t offset, TSPoint position, uint32_t *length) {
  meter *m = payload;
  if (offset >= m->length) {
    *length = 0;
    return "";
  }
  uint32_t rest = m->length - offset;
  *length = rest < CHUNK ? rest : CHUNK;
  m->used.work += *length * READ_COST;
  check(m, m->used.work, m->limit.work, PARSE_TOO_COSTLY);
  return m->src + offset;
}

// run is apart from its caller, because a jump may undo changes to the variables of the function that calls setjmp.
static void run(meter *m, const TSLanguage *language) {
  // After a jump the parser is in mid-step, and cannot be deleted. Its memory is on the list,
  // except for a struct of at most 32 bytes that the scanners of Bash and Python take from calloc.
  if (setjmp(m->escape)) return;
  TSParser *parser = ts_parser_new();
  ts_parser_set_language(parser, language);
  ts_parser_set_cancellation_flag(parser, &m->cancelled);
  m->result.tree = ts_parser_parse(parser, NULL, (TSInput){m, read_chunk, TSInputEncodingUTF8});
  ts_parser_delete(parser);
}

parse_result metered_parse(const TSLanguage *language, const char *src, uint32_t length, parse_cost limit) {
  meter m = {.src = src, .length = length, .limit = limit};
  running = &m;
  run(&m, language);
  running = NULL;
  m.result.is_large = m.used.work > LARGE_WORK;
  return m.result;
}

void free_parse(parse_result parse) {
  for (block *b = parse.blocks, *next; b; b = next) {
    next = b->next;
    free(b);
  }
#ifdef __GLIBC__
  // glibc keeps freed blocks for their thread, so a large parse on another thread would take as much again.
  if (parse.is_large) malloc_trim(0);
#endif
}
