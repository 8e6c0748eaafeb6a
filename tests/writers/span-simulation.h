/* Simulated traces of OpenTelemetry and of Perfetto, of any size, with their answers. */

#pragma once

#include <glib.h>

typedef enum
{
  AS_OTLP_JSON,
  AS_OTLP_PROTO,
  AS_PERFETTO,
  N_SPAN_FORMS
} SpanForm;

typedef struct
{
  SpanForm form;
  void (*write) (const char *bytes, gsize size, gpointer data);
  gpointer data;

  /* The answers. */
  guint64 n_spans, n_failed;
  gint64 total_ns, self_ns;
  gint64 running_ns; /* of Perfetto's threads */
} SpanSimulation;

/* Writes whole batches until there are @size bytes. */
void span_simulate (SpanSimulation *self, guint64 size);
GBytes *span_simulate_bytes (SpanSimulation *self, guint64 size);
