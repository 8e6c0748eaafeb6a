/* A seeded imitation of a busy Go server, which knows the right answers for the trace that it writes.
 *
 * Requests are a task around a workload's region, with a range and a method inside. Goroutines block, yield, wake each
 * other, make system calls, and spawn helpers that serve one request. A tick is 64 ns, as on Linux. */

#pragma once

#include "writers/go-writer.h"

#define SIMULATED_TICK 64

typedef struct
{
  guint32 seed;
  guint version;
  guint n_goroutines; /* that live throughout */
  guint n_threads;
  guint64 size; /* it stops at about this many bytes */
  guint64 generation_size;
  gsize batch_size;  /* 0 for the runtime's */
  guint skew;        /* how many ticks the threads' clocks may disagree by */
  gboolean misnests; /* some regions end out of order */
} GoSimulation;

typedef struct
{
  guint64 count;
  guint64 total_ns;
} GoTally;

/* If @truth is not NULL, it is set to a table of GoTally for the complete spans, by "region NAME", "task NAME" and
 * "state NAME". Returns what go_writer_finish() does. */
GBytes *go_simulate (const GoSimulation *simulation, FILE *file, GHashTable **truth);
