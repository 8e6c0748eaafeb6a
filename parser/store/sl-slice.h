/* Writes some of a trace's units as a smaller trace of the same format. It needs the scan, and decodes nothing. */

#pragma once

#include "store/sl-store.h"

typedef struct
{
  guint n_units;
  guint n_all_units;
  SlRange time;            /* of those units, as far as it is known */
  gboolean leaves_symbols; /* its stacks are addresses, whose names may lie outside it */
} SlSlice;

/* ".trace", or NULL if the trace cannot be sliced. */
const char *sl_slice_get_suffix (SlStore *store);
/* Writes the units from the first to the last that @time touches. It refuses a @path that is one of @inputs. */
gboolean sl_slice_write (SlStore *store, const GPtrArray *inputs, SlRange time, const char *path, SlSlice *slice,
                         GCancellable *cancellable, GError **error);

/* What a person should know of a slice that leaves symbols. */
const char *sl_slice_get_symbols_remark (void);
