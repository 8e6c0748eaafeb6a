/* Writes a query's spans for other programs, segment by segment. docs/exporting.md describes both formats. */

#pragma once

#include "analysis/query/sl-query.h"
#include "store/sl-pass.h"

typedef struct
{
  guint64 count;
  guint64 n_incomplete; /* of those */
} SlExported;

/* Fails unless @path ends in .csv or .json, which chooses the format. */
gboolean sl_span_export_check_path (const char *path, GError **error);

/* The file appears whole or not at all.  The store must tell tracks apart. */
gboolean sl_span_export (SlStore *store, const SlQuery *query, const char *path, const SlPass *base,
                         SlExported *exported, GCancellable *cancellable, GError **error);
