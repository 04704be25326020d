/* Which SIMD instruction sets the build and the processor have, and how kernels are declared. */
#ifndef GT_CORE_SIMD_TARGET_H
#define GT_CORE_SIMD_TARGET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__SSE2__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define GT_HAS_SSE2 1
#elif defined(__aarch64__) || defined(_M_ARM64)
#define GT_HAS_NEON 1 /* 32-bit NEON has no exact division, and flushes small numbers to zero */
#elif defined(__wasm_simd128__)
#define GT_HAS_WASM_SIMD 1
#endif

#if defined(GT_HAS_SSE2) || defined(GT_HAS_NEON) || defined(GT_HAS_WASM_SIMD)
#define GT_HAS_FOUR_LANES 1
#endif

/* The instruction set that a kernel runs on. All give the same bits. There is none for AVX-512:
 * docs/performance.md says why. */
typedef enum gt_simd_level {
    GT_SIMD_NONE = 0,
    GT_SIMD_FOUR = 1, /* SSE2, NEON or WebAssembly SIMD. */
    GT_SIMD_EIGHT = 2 /* AVX2. */
} gt_simd_level;

/* Appends the GT_SIMD_WIDTH that is in effect to a name: GT_BY_WIDTH(sum) is sum_x8 at width 8. */
#define GT_BY_WIDTH(name) GT_BY_WIDTH_EXPAND(name##_x, GT_SIMD_WIDTH)
#define GT_BY_WIDTH_EXPAND(stem, width) GT_BY_WIDTH_PASTE(stem, width)
#define GT_BY_WIDTH_PASTE(stem, width) stem##width

/* GT_SIMD_ENTRY declares a kernel, and GT_SIMD a function that is inlined into one. AVX2 is enabled
 * for those functions alone, so no build needs a compiler flag and no other code can depend on it.
 */
#define GT_SIMD_ENTRY static GT_BY_WIDTH(GT_SIMD_TARGET)
#define GT_SIMD_TARGET_x1
#define GT_SIMD_TARGET_x4
#ifdef __GNUC__
#define GT_SIMD_TARGET_x8 __attribute__((target("avx2")))
#else
#define GT_SIMD_TARGET_x8
#endif

/* A kernel's rare path, which must not take registers from the usual one. */
#ifdef __GNUC__
#define GT_SIMD_APART GT_SIMD_ENTRY __attribute__((noinline))
#else
#define GT_SIMD_APART static __declspec(noinline)
#endif

/* Precedes a short loop whose arrays must become registers, at any level of optimisation. */
#if defined(__GNUC__) && !defined(GT_SANITIZED)
#define GT_UNROLLED _Pragma("GCC unroll 12")
#else
#define GT_UNROLLED
#endif

#ifdef GT_SANITIZED /* With sanitizers, forced inlining takes minutes to compile. */
#define GT_SIMD GT_SIMD_ENTRY inline
#elif defined(__GNUC__)
#define GT_SIMD GT_SIMD_ENTRY inline __attribute__((always_inline))
#else
#define GT_SIMD static __forceinline
#endif

/* Prefetches a cache line into the second-level cache, which can wait for more lines at once than
 * the first. The address need not be valid. The empty assembly is a side effect: without one, gcc
 * deletes every call to a function that only prefetches. */
static inline void gt_prefetch(const void *address) {
#ifdef __GNUC__
    __builtin_prefetch(address, 0, 2);
    __asm__ volatile("");
#else
    (void)address;
#endif
}

enum { GT_CACHE_LINE = 64 }; /* In bytes. */

/* Prefetches `size` bytes from the start of a cache line. */
static inline void gt_prefetch_lines(const void *bytes, size_t size) {
    for (size_t offset = 0; offset < size; offset += GT_CACHE_LINE)
        gt_prefetch((const char *)bytes + offset);
}

/* Prefetches `size` bytes, however they are aligned. */
static inline void gt_prefetch_bytes(const void *bytes, size_t size) {
    gt_prefetch_lines(bytes, size);
    gt_prefetch((const char *)bytes + size - (size > 0));
}

/* Marks a condition that is seldom true, so that the compiler spends its registers on the rest. */
#ifdef __GNUC__
#define GT_RARELY(condition) __builtin_expect(condition, 0)
#else
#define GT_RARELY(condition) (condition)
#endif

/* Orders non-temporal stores before any later stores. */
void gt_simd_fence(void);

/* The widest instruction set that the build, the processor and the operating system support. The
 * query takes microseconds in a virtual machine, so cache the result. */
gt_simd_level gt_simd_widest(void);

#endif
