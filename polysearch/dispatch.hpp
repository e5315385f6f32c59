// Marks a hot function, with all that it calls, to be compiled for newer x86 processors as well. The
// loader picks the version.
#pragma once

#if defined(__x86_64__) && !defined(__clang__)
#define POLYSEARCH_HOT __attribute__((flatten, target_clones("default", "arch=x86-64-v3")))
#else
#define POLYSEARCH_HOT
#endif
