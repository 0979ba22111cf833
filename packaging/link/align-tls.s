// Aligns the descriptors of thread-local variables in a macOS binary, which hold pointers. Clang leaves that to the
// linker. Apple's does it, and zig's does not, so this adds one unused variable whose descriptor asks for it.
.tbss _aligned$tlv$init, 8, 3

.section __DATA,__thread_vars,thread_local_variables
.p2align 3
.no_dead_strip _aligned
_aligned:
.quad __tlv_bootstrap, 0, _aligned$tlv$init
