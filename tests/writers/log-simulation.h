/* A server's requests, written as a Chrome trace or as a Rust log, with the figures that a reader must find. */

#pragma once

#include <glib.h>

typedef enum
{
  LOG_CHROME,       /* whole slices, children before their parents, as clang writes them */
  LOG_CHROME_PAIRS, /* begins and ends, with async slices, flows, instants and counters */
  LOG_TRACING,      /* with every line that a span can have */
  LOG_TRACING_CLOSES,
} LogDialect;

#define LOG_N_NAMES 6

/* The first two are those of requests. */
extern const char *const log_names[LOG_N_NAMES];

typedef struct
{
  guint64 count;
  gint64 total_ns, self_ns;
} LogFigures;

typedef struct
{
  LogDialect dialect;
  guint n_threads;
  guint32 seed;
  void (*write) (const char *text, gsize size, gpointer data);
  gpointer data;

  /* The results. */
  LogFigures by_name[LOG_N_NAMES];
  guint64 n_events;
} LogSimulation;

/* Writes at least @size bytes. Threads write in bursts, so the file is not in the order of time. */
void log_simulate (LogSimulation *self, guint64 size);

/* The same, into memory. */
GString *log_simulate_text (LogSimulation *self, guint64 size);
