// Uses the allocator from several threads, which free and resize each other's blocks. It aborts on a fault.
#undef NDEBUG
#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

// The sizes reach past the largest that is cached.
enum { THREADS = 4, ROUNDS = 10000, SLOTS = 64, MAX_SIZE = 5000 };

// A block knows its size, and each of its bytes is the low byte of that.
typedef struct {
  size_t size;
  unsigned char bytes[];
} block;

// Threads leave blocks here for each other.
static block *_Atomic slots[SLOTS];

static void expect_bytes(const block *b, size_t count, unsigned char value) {
  assert(b && (uintptr_t)b % 16 == 0);
  for (size_t i = 0; i < count; i++) assert(b->bytes[i] == value);
}

// renew returns a full block of that size in place of old, which may be NULL.
static block *renew(block *old, size_t size) {
  size_t old_size = old ? old->size : 0;
  if (old) expect_bytes(old, old_size, old_size);
  block *b;
  if (size % 2) {
    b = realloc(old, sizeof(block) + size);
    expect_bytes(b, size < old_size ? size : old_size, old_size);
  } else {
    free(old);
    b = calloc(1, sizeof(block) + size);
    expect_bytes(b, size, 0);
  }
  b->size = size;
  memset(b->bytes, (unsigned char)size, size);
  return b;
}

static void *churn(void *first_seed) {
  unsigned seed = (uintptr_t)first_seed;
  block *held = NULL;
  for (int i = 0; i < ROUNDS; i++) {
    held = renew(held, rand_r(&seed) % MAX_SIZE);
    held = atomic_exchange(&slots[rand_r(&seed) % SLOTS], held);
  }
  return NULL;
}

// Each batch is more than a cache holds. One thread fills it and another frees it, as can happen to a parse.
enum { BATCHES = 10, BATCH_BYTES = 32 << 20, BATCH_STEP = 300 };
static block *batch[BATCH_BYTES / BATCH_STEP];

static void *free_batch(void *count) {
  for (size_t i = 0; i < (uintptr_t)count; i++) {
    expect_bytes(batch[i], batch[i]->size, batch[i]->size);
    free(batch[i]);
  }
  return NULL;
}

// No batch can use the blocks of the last, since their sizes differ. So the memory has to go back to the system.
static void expect_memory_to_be_returned(void) {
  for (size_t size = BATCH_STEP; size <= BATCHES * BATCH_STEP; size += BATCH_STEP) {
    size_t count = BATCH_BYTES / size;
    for (size_t i = 0; i < count; i++) batch[i] = renew(NULL, size);
    pthread_t thread;
    assert(pthread_create(&thread, NULL, free_batch, (void *)count) == 0);
    pthread_join(thread, NULL);
  }
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  assert(usage.ru_maxrss * 1024 < BATCHES * BATCH_BYTES / 2);
}

int main(void) {
  // A size that overflows fails, and leaves the old block as it was.
  block *kept = renew(NULL, 100);
  assert(!malloc(SIZE_MAX - 8));
  assert(!calloc(SIZE_MAX / 2 + 2, 2));
  assert(!realloc(kept, SIZE_MAX));
  expect_bytes(kept, 100, 100);

  // What the C library allocates can be freed here.
  free(strdup("text"));
  free(malloc(0));

  pthread_t threads[THREADS];
  for (uintptr_t i = 0; i < THREADS; i++) assert(pthread_create(&threads[i], NULL, churn, (void *)i) == 0);
  for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);

  expect_memory_to_be_returned();
}
