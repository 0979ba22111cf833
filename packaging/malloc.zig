//! Replaces musl's malloc in the Linux binaries with the allocator of zig's standard library.
//!
//! A parse makes many small blocks and then frees them all. musl gives that memory back to the kernel at once, and
//! asks for it again for the next file, which made a scan of Go or TypeScript half as slow again.
const std = @import("std");

const allocator = std.heap.smp_allocator;

/// C expects this alignment of every block. That many bytes before the block hold its size, which free is not told.
const header = 16;
const Memory = []align(header) u8;

/// Records the size of some memory in its header, and returns the block that follows.
fn blockOf(memory: Memory) *anyopaque {
    std.mem.bytesAsValue(usize, memory[0..@sizeOf(usize)]).* = memory.len;
    return memory.ptr + header;
}

/// Returns all the memory of a block, with its header.
fn memoryOf(block: *anyopaque) Memory {
    const start: [*]align(header) u8 = @ptrFromInt(@intFromPtr(block) - header);
    return start[0..std.mem.bytesToValue(usize, start[0..@sizeOf(usize)])];
}

export fn malloc(size: usize) ?*anyopaque {
    const total = std.math.add(usize, size, header) catch return null;
    return blockOf(allocator.alignedAlloc(u8, .fromByteUnits(header), total) catch return null);
}

export fn calloc(count: usize, size: usize) ?*anyopaque {
    const block = malloc(std.math.mul(usize, count, size) catch return null) orelse return null;
    @memset(memoryOf(block)[header..], 0);
    return block;
}

export fn realloc(block: ?*anyopaque, size: usize) ?*anyopaque {
    const old = memoryOf(block orelse return malloc(size));
    const total = std.math.add(usize, size, header) catch return null;
    return blockOf(allocator.realloc(old, total) catch return null);
}

export fn free(block: ?*anyopaque) void {
    allocator.free(memoryOf(block orelse return));
}
