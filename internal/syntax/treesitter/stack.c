// Tree-sitter frees a forked stack by recursion, which at our limit on nesting takes up to a megabyte.
// Every system gives a thread more than that, except that musl gives 128 KB unless the linker asks otherwise.
#define _GNU_SOURCE
#include <stdlib.h> // for __GLIBC__

#if defined(__linux__) && !defined(__GLIBC__) && !defined(__ANDROID__)
#include <pthread.h>

// enlarge_stacks runs before Go starts its threads, which take the default size.
__attribute__((constructor)) static void enlarge_stacks(void) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 8 << 20);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}
#endif
