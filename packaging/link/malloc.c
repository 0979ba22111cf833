// Stands in front of musl's malloc in the Linux binaries, to make it as quick as glibc's.
//
// A parse takes many small blocks, and then frees them all. musl takes one lock for each, gives the memory back to the
// kernel at once, and asks for it again for the next parse. That made a scan half as slow again. So each thread cuts
// small blocks from large chunks, and keeps freed ones in a cache. Any thread may free any block.
//
// Nothing in the program calls aligned_alloc, posix_memalign or malloc_usable_size. musl's would not know these blocks.
#include <stdatomic.h>
#include <stdint.h>
#include <string.h>

// musl's own allocator, which it keeps under these names when a program replaces malloc.
void *__libc_malloc(size_t size);
void __libc_free(void *memory);

// Sizes are rounded up to STEP. Blocks up to LARGEST are small. A thread caches at most CACHE_LIMIT bytes of them.
enum { STEP = 16, LARGEST = 4096, CHUNK = 128 << 10, CACHE_LIMIT = 16 << 20 };

// A chunk goes back to musl once all its bytes have been released.
typedef struct {
  atomic_size_t unreleased;
  _Alignas(STEP) char bytes[CHUNK];
} chunk;

// A header stands before each block. Its 16 bytes keep the block aligned.
typedef struct {
  size_t size;
  chunk *owner; // only a small block has one
} header;

// A cached block holds the link to the next of its size.
typedef struct cached {
  header header;
  struct cached *next;
} cached;

static _Thread_local struct {
  cached *by_size[LARGEST / STEP + 1];
  size_t cached_bytes;
  chunk *current; // the chunk from whose end new blocks are cut
  size_t uncut;   // how many of its bytes are left
} heap;

static void release(chunk *from, size_t bytes) {
  if (atomic_fetch_sub(&from->unreleased, bytes) == bytes) __libc_free(from);
}

// cut returns a new small block, or NULL if there is no memory.
static header *cut(size_t size) {
  size_t bytes = sizeof(header) + size;
  if (heap.uncut < bytes) {
    chunk *fresh = __libc_malloc(sizeof(chunk));
    if (!fresh) return NULL;
    atomic_init(&fresh->unreleased, CHUNK);
    // With nothing uncut, the old chunk may be gone already.
    if (heap.uncut) release(heap.current, heap.uncut);
    heap.current = fresh;
    heap.uncut = CHUNK;
  }
  heap.uncut -= bytes;
  header *block = (header *)(heap.current->bytes + heap.uncut);
  block->owner = heap.current;
  return block;
}

// empty_cache releases every cached block. If a full cache refused blocks instead, it could stay full of sizes that
// nobody wants, and no other block would be used twice.
static void empty_cache(void) {
  for (size_t i = 0; i <= LARGEST / STEP; i++) {
    while (heap.by_size[i]) {
      cached *block = heap.by_size[i];
      heap.by_size[i] = block->next;
      release(block->header.owner, sizeof(header) + block->header.size);
    }
  }
  heap.cached_bytes = 0;
}

void *malloc(size_t size) {
  if (size > PTRDIFF_MAX) return NULL;
  size = size ? (size + STEP - 1) / STEP * STEP : STEP; // even an empty block needs room for the link
  cached *used = size <= LARGEST ? heap.by_size[size / STEP] : NULL;
  if (used) {
    heap.by_size[size / STEP] = used->next;
    heap.cached_bytes -= sizeof(header) + size;
    return &used->header + 1;
  }
  header *block = size <= LARGEST ? cut(size) : __libc_malloc(sizeof(header) + size);
  if (!block) return NULL;
  block->size = size;
  return block + 1;
}

void free(void *memory) {
  if (!memory) return;
  cached *block = (cached *)((header *)memory - 1);
  size_t size = block->header.size;
  if (size > LARGEST) {
    __libc_free(block);
    return;
  }
  block->next = heap.by_size[size / STEP];
  heap.by_size[size / STEP] = block;
  heap.cached_bytes += sizeof(header) + size;
  if (heap.cached_bytes > CACHE_LIMIT) empty_cache();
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
