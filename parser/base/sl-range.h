#pragma once

#include <glib.h>

/* Times are nanoseconds from the trace's start. Formats keep them within this bound (two years either way), so
 * that sums and differences of a few cannot overflow. */
#define SL_TIME_MAX ((gint64) 1 << 56)

typedef struct
{
  gint64 from;
  gint64 to;
} SlRange;

#define SL_RANGE_ALL ((SlRange){ -2 * SL_TIME_MAX, 2 * SL_TIME_MAX })
#define SL_RANGE_EMPTY ((SlRange){ 2 * SL_TIME_MAX, -2 * SL_TIME_MAX })

/* For times that do not yet count from the trace's start. */
#define SL_RANGE_EMPTY_WIDE ((SlRange){ G_MAXINT64, G_MININT64 })

static inline gboolean
sl_range_is_empty (SlRange self)
{
  return self.from > self.to;
}

/* Whether they share an instant; both ends count. */
static inline gboolean
sl_range_meets (SlRange a, SlRange b)
{
  return MAX (a.from, b.from) <= MIN (a.to, b.to);
}

/* An empty one stays as it is. */
static inline SlRange
sl_range_shift (SlRange self, gint64 offset)
{
  return self.from > self.to ? self : (SlRange){ self.from + offset, self.to + offset };
}

static inline gboolean
sl_range_equal (SlRange a, SlRange b)
{
  return a.from == b.from && a.to == b.to;
}

static inline void
sl_range_include (SlRange *self, gint64 from, gint64 to)
{
  self->from = MIN (self->from, from);
  self->to = MAX (self->to, to);
}

/* How much of their time two ranges share. */
static inline gint64
sl_range_overlap (SlRange a, SlRange b)
{
  return MAX (MIN (a.to, b.to) - MAX (a.from, b.from), 0);
}
