/* A seeded imitation of a .NET server, which knows the right answers for the trace that it writes.
 *
 * A request has a workload and a query inside. Half are tied by their thread, and half by activity IDs; those stop on
 * another thread. There are logs, samples, collections, one "Shop/9" in about 10,000 events, and symbols at the end.
 * Metadata IDs change their meanings at each flush. */
#pragma once

#include "net-writer.h"

typedef struct
{
  guint32 seed;
  NetStyle style;
  guint n_threads;
  guint64 size; /* it stops at about this many bytes */
  guint64 segment_size;
  guint flushes; /* of each sequence point */
  guint64
      stall; /* two thirds through, one request waits so many nanoseconds for a collection, and all others stand idle */
} NetSimulation;

typedef struct
{
  guint64 n_events;
  guint64 n_requests, requests_ns;
  guint64 n_queries, queries_ns;
  guint64 n_samples, n_in_parse; /* the others' leaf is Shop.Query, and all are under Shop.Serve */
  guint64 stall_start;
} NetTruth;

/* @truth may be NULL. Returns what net_writer_finish() does. */
GBytes *net_simulate (const NetSimulation *simulation, NetTruth *truth);
/* Each event has a row of metadata and a callsite of its own, and each segment ends in a flush. */
GBytes *net_simulate_many_rows (guint64 n_events, guint n_in_segment, FILE *file);
