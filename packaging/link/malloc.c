// Puts a cache for each thread in front of musl's malloc, in the Linux binaries. glibc has one of its own.
//
// A parse takes many small blocks, and then frees them all. musl takes one lock for each, gives the memory back to the
// kernel at once, and asks for it again for the next parse. That made a scan half as slow again.
#include <stdint.h>
#include <string.h>

// musl's own allocator, which it keeps under these names when a program replaces malloc.
void *__libc_malloc(size_t size);
void __libc_free(void *memory);

// Sizes are rounded up to STEP. Blocks up to LARGEST are cached, until a thread has CACHE_LIMIT bytes of them.
enum { STEP = 16, LARGEST = 4096, CACHE_LIMIT = 16 << 20 };

// A header stands before each block. Its 16 bytes keep the block aligned.
typedef struct header {
  size_t size;
  struct header *next; // in the cache
} header;

static _Thread_local struct {
  header *by_size[LARGEST / STEP + 1];
  size_t bytes;
} cache;

void *malloc(size_t size) {
  if (size > PTRDIFF_MAX) return NULL;
  size = (size + STEP - 1) / STEP * STEP;
  header *block = size <= LARGEST ? cache.by_size[size / STEP] : NULL;
  if (block) {
    cache.by_size[size / STEP] = block->next;
    cache.bytes -= sizeof(header) + size;
    return block + 1;
  }
  block = __libc_malloc(sizeof(header) + size);
  if (!block) return NULL;
  block->size = size;
  return block + 1;
}

void free(void *memory) {
  if (!memory) return;
  header *block = (header *)memory - 1;
  if (block->size > LARGEST || cache.bytes >= CACHE_LIMIT) {
    __libc_free(block);
    return;
  }
  block->next = cache.by_size[block->size / STEP];
  cache.by_size[block->size / STEP] = block;
  cache.bytes += sizeof(header) + block->size;
}

void *calloc(size_t count, size_t size) {
  if (size && count > SIZE_MAX / size) return NULL;
  void *memory = malloc(count * size);
  return memory ? memset(memory, 0, count * size) : NULL;
}

void *realloc(void *memory, size_t size) {
  if (!memory) return malloc(size);
  size_t old_size = ((header *)memory - 1)->size;
  if (size <= old_size) return memory;
  void *larger = malloc(size);
  if (!larger) return NULL;
  memcpy(larger, memory, old_size);
  free(memory);
  return larger;
}
