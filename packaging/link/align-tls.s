// Aligns the descriptors of thread-local variables in a macOS binary, which hold pointers.
// Clang leaves that to the linker. Apple's does it, and zig's does not.
.section __DATA,__thread_vars,thread_local_variables
.p2align 3
