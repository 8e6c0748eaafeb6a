#include "analysis/survey/sl-utilisation.h"

#include <math.h>

#include "io/sort/sl-radix.h"

enum
{
  BEGINS = 1,
  OF_PAUSE = 2,
  N_MEANINGS = 4
};

/* Goes through the edges in order, and adds up the processors' time that the collector took. */
typedef struct
{
  const SlCollectorEdges *edges;
  const guint64 *order;
  int n_processors;
  guint next;
  gint64 time;
  int counts[2]; /* of its workers, and of its pauses */
  double taken;
} Sweep;

void
sl_collector_edges_add (SlCollectorEdges *self, SlRange time, gboolean is_pause)
{
  if (time.from >= time.to)
    return;
  *sl_vec_push (self) = time.from * N_MEANINGS + (is_pause ? OF_PAUSE : 0) + BEGINS;
  *sl_vec_push (self) = time.to * N_MEANINGS + (is_pause ? OF_PAUSE : 0);
}

static gint64
peek (const Sweep *self)
{
  return self->next < self->edges->len ? self->edges->at[(guint32) self->order[self->next]] / N_MEANINGS
                                       : SL_RANGE_ALL.to;
}

static void
advance (Sweep *self, gint64 time)
{
  for (;;)
    {
      gint64 until = MIN (peek (self), time);

      self->taken += (double) (until - self->time)
                     * (self->counts[1] > 0 ? self->n_processors : MIN (self->counts[0], self->n_processors));
      self->time = until;
      if (peek (self) > time)
        return;

      gint64 edge = self->edges->at[(guint32) self->order[self->next++]];

      self->counts[(edge & OF_PAUSE) != 0] += edge & BEGINS ? 1 : -1;
    }
}

/* What a window holds changes evenly until one of its ends meets an edge, so the worst is at such a place. */
static double
measure (Sweep tail, SlRange whole, gint64 window)
{
  Sweep head = tail;
  double most = 0;

  for (gint64 from = whole.from, last = whole.to - window;;
       from = MIN (MIN (peek (&tail), peek (&head) - window), last))
    {
      advance (&tail, from);
      advance (&head, from + window);
      most = MAX (most, head.taken - tail.taken);
      if (from == last)
        return 1 - MIN (most / (double) window / tail.n_processors, 1);
    }
}

static int
compare_edges (gconstpointer a, gconstpointer b)
{
  return SL_COMPARE (*(const gint64 *) a, *(const gint64 *) b);
}

double
sl_collector_edges_measure (const SlCollectorEdges *self, SlRange whole, guint n_processors, const gint64 *windows,
                            guint n_windows, double *least)
{
  g_autofree guint64 *order = sl_radix_order (self->at, sizeof (gint64), self->len, compare_edges);

  Sweep sweep = { self, order, (int) n_processors, 0, whole.from };
  gboolean is_whole = self->len < SL_MAX_COLLECTOR_EDGES;

  for (guint i = 0; i < n_windows; i++)
    least[i] = whole.to - whole.from >= windows[i] && is_whole ? measure (sweep, whole, windows[i]) : NAN;
  return is_whole ? 1 - measure (sweep, whole, whole.to - whole.from) : NAN;
}
