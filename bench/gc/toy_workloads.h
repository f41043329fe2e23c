/* The work that gc_bench.cpp times. It is in C because the collector's headers are. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Starts the heap and attaches the calling thread. */
void workload_start(void);

/* Each returns whether its result was right. */
bool workload_allocate_nodes(uint32_t count);
bool workload_allocate_bytes(uint32_t length);
bool workload_cross_to_native(uint32_t count);

/* Replaces the live data with a binary tree, laid out in the order of a walk or at random. */
void workload_build_tree(uint32_t nodes, bool scattered);
void workload_collect(void);
uint32_t workload_count_tree(void);
