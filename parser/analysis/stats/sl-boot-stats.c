#include "analysis/stats/sl-boot-stats.h"

#include "text/sl-append.h"

#include <glib/gi18n-lib.h>

typedef struct
{
  SlStatsRow *row; /* NULL until a frame counts here */
  gint64 self_ns;
  gint64 total_ns;
  gint64 covered_until;
  gint64 longest_call;
  guint32 longest_id; /* of that call */
  SL_VEC (gint64) calls;
} Tally;

typedef struct
{
  const SlBoot *boot;
  SlRange window;
  guint32 only_name; /* whose callers are wanted, or SL_NONE */
} Question;

/* The frame whose name @frame counts under, or NULL for that of having no caller. */
static const SlBootFrame *
namer_of (const Question *self, const SlBootFrame *frame)
{
  if (self->only_name == SL_NONE)
    return frame;

  /* A wait is drawn between a call and its callees, but calls nothing. */
  const SlBootFrame *frames = self->boot->frames.at, *caller = frame;
  do
    caller = caller->parent != SL_NONE ? &frames[caller->parent] : NULL;
  while (caller != NULL && !sl_boot_frame_is_call (caller) && frame->callsite->category != SL_CATEGORY_UNEXPLAINED);
  return caller;
}

static Tally *
tally_of (const Question *self, Tally *tallies, const SlBootFrame *frame)
{
  if (self->only_name != SL_NONE && frame->name != self->only_name)
    return NULL;

  const SlBootFrame *namer = namer_of (self, frame);
  return &tallies[namer != NULL ? namer->name : 0];
}

static SlStatsRow *
add_row (const Question *self, SlStats *stats, const SlBootFrame *namer)
{
  SlCategory category = namer != NULL ? namer->callsite->category : SL_CATEGORY_UNEXPLAINED;
  const char *title = namer != NULL ? sl_boot_get_category_title (self->boot, category) : NULL;
  SlStatsRow *row =
      sl_stats_add_row (stats, namer != NULL ? namer->callsite->name : _ ("(no caller)"), title != NULL ? title : "");

  row->category = category;
  row->longest = SL_NO_SPAN;
  return row;
}

static int
compare_self_times (gconstpointer a, gconstpointer b)
{
  const SlStatsRow *x = *(SlStatsRow *const *) a, *y = *(SlStatsRow *const *) b;

  return x->self.low != y->self.low ? SL_COMPARE (y->self.low, x->self.low) : strcmp (x->keys[0], y->keys[0]);
}

static SlStats *
answer (const Question *self)
{
  const SlBoot *boot = self->boot;
  guint32 n_names = sl_string_pool_count (boot->names);
  g_autofree Tally *tallies = g_new0 (Tally, n_names);
  g_autofree gint64 *call_ns = g_new0 (gint64, boot->n_calls + 1);
  g_autoptr (SlQuery) query = sl_query_new ();

  query->subject = sl_subject_find ("boot");
  SlStats *stats = sl_stats_new (query);

  SL_VEC_FOREACH (frame, &boot->frames)
    call_ns[frame->call] += sl_boot_frame_clip (frame, self->window);
  SL_VEC_FOREACH (frame, &boot->frames)
    {
      gint64 ns = sl_boot_frame_clip (frame, self->window), end = MIN (frame->end, self->window.to);
      Tally *tally = tally_of (self, tallies, frame);
      const SlBootFrame *caller = frame->parent != SL_NONE ? &boot->frames.at[frame->parent] : NULL;
      gint64 own_ns = sl_boot_frame_is_call (frame) ? ns : 0;

      while (caller != NULL && !sl_boot_frame_is_call (caller))
        caller = caller->parent != SL_NONE ? &boot->frames.at[caller->parent] : NULL;

      Tally *parent = caller != NULL ? tally_of (self, tallies, caller) : NULL;

      if (parent != NULL)
        parent->self_ns -= own_ns;
      if (tally == NULL || ns == 0)
        continue;
      if (tally->row == NULL)
        tally->row = add_row (self, stats, namer_of (self, frame));
      tally->self_ns += own_ns;
      tally->total_ns += end > tally->covered_until ? ns : 0;
      tally->covered_until = MAX (tally->covered_until, end);

      /* A call counts at its first piece, and is shown by its longest. */
      if (call_ns[frame->call] > tally->longest_call)
        {
          tally->longest_call = call_ns[frame->call];
          tally->longest_id = frame->call;
          tally->row->longest = sl_boot_get_ref (boot, frame);
        }
      else if (frame->call == tally->longest_id
               && frame->end - frame->start > tally->row->longest.end - tally->row->longest.start)
        tally->row->longest = sl_boot_get_ref (boot, frame);
      if (call_ns[frame->call] > 0)
        *sl_vec_push (&tally->calls) = call_ns[frame->call];
      call_ns[frame->call] = 0;
    }

  for (Tally *tally = tallies; tally < tallies + n_names; tally++)
    if (tally->row != NULL)
      {
        sl_durations_init (&tally->row->durations, tally->calls.at, tally->calls.len);
        tally->row->durations.total = (SlSum){ (guint64) tally->total_ns, 0 };
        tally->row->self = (SlSum){ (guint64) tally->self_ns, 0 };
        sl_vec_clear (&tally->calls);
      }
  g_ptr_array_sort (stats->rows, compare_self_times);
  return stats;
}

SlStats *
sl_boot_stats_names (const SlBoot *boot, SlRange window)
{
  return answer (&(Question){ boot, window, SL_NONE });
}

SlStats *
sl_boot_stats_callers (const SlBoot *boot, SlRange window, const char *name)
{
  return answer (&(Question){ boot, window, sl_string_pool_find (boot->names, name) });
}

/* Paths */

/* A key has the innermost names, or the keys' size would grow with the square of the depth. */
#define MOST_PATH_NAMES 24

static const char *
print_path (const SlBoot *boot, guint32 frame, GString *out)
{
  const char *names[MOST_PATH_NAMES + 1];
  guint n_names = 0;

  for (; frame != SL_NONE && n_names <= MOST_PATH_NAMES; frame = boot->frames.at[frame].parent, n_names++)
    names[n_names] = n_names < MOST_PATH_NAMES ? boot->frames.at[frame].callsite->name : "…";
  g_string_truncate (out, 0);
  while (n_names-- > 0)
    sl_append (sl_append (out, names[n_names]), n_names > 0 ? ";" : "");
  return out->str;
}

/* By frame. */
static gint64 *
measure_self_times (const SlBoot *boot, SlRange window)
{
  gint64 *self_ns = g_new0 (gint64, boot->frames.len + 1);

  SL_VEC_FOREACH (frame, &boot->frames)
    {
      self_ns[frame - boot->frames.at] += sl_boot_frame_clip (frame, window);
      if (frame->parent != SL_NONE)
        self_ns[frame->parent] -= sl_boot_frame_clip (frame, window);
    }
  return self_ns;
}

SlStacks *
sl_boot_stats_stacks (const SlBoot *boot, SlRange window, GError **error)
{
  static const SlValue value = SL_VALUE_BOOT;
  g_autoptr (SlStacks) stacks = sl_stacks_new (boot->store, &value, NULL);
  g_autofree gint64 *self_ns = measure_self_times (boot, window);
  g_autofree guint32 *by_frame = g_new0 (guint32, boot->frames.len + 1);

  for (guint32 i = 0; i < boot->frames.len; i++)
    {
      const SlBootFrame *frame = &boot->frames.at[i];

      by_frame[i] = sl_stacks_extend (stacks, frame->parent != SL_NONE ? by_frame[frame->parent] : 0,
                                      sl_stacks_add_name (stacks, frame->callsite->name));
      sl_stacks_add (stacks, sl_stacks_find_weight (stacks, by_frame[i], 0), (SlAmount){ MAX (self_ns[i], 0) });
    }
  return sl_stacks_finish (stacks, error) ? g_steal_pointer (&stacks) : NULL;
}

/* Its frames are those from @last back along @earlier. */
static void
add_path (SlStats *stats, const char *path, const SlBoot *boot, const gint64 *self_ns, guint32 last,
          const guint32 *earlier, GArray *scratch)
{
  SlStatsRow *row = sl_stats_add_row (stats, path, "");
  guint32 longest = last;

  g_array_set_size (scratch, 0);
  for (guint32 frame = last; frame != SL_NONE; frame = earlier[frame])
    {
      longest = self_ns[frame] >= self_ns[longest] ? frame : longest;
      g_array_append_val (scratch, self_ns[frame]);
    }
  sl_durations_init (&row->durations, &g_array_index (scratch, gint64, 0), scratch->len);
  row->self = row->durations.total;
  row->longest = sl_boot_get_ref (boot, &boot->frames.at[longest]);
}

static void
add_paths (SlStats *stats, const SlBoot *boot, SlRange window)
{
  g_autofree gint64 *self_ns = measure_self_times (boot, window);
  /* By the number of a path its last frame plus 1, and by frame the one before it that has its path. */
  g_autofree guint32 *lasts = g_new0 (guint32, boot->frames.len + 1), *earlier = g_new (guint32, boot->frames.len + 1);
  g_autoptr (SlStringPool) paths = sl_string_pool_new ();
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GArray) scratch = g_array_new (FALSE, FALSE, sizeof (gint64));

  for (guint32 i = 0; i < boot->frames.len; i++)
    if (self_ns[i] > 0)
      {
        guint32 path = sl_string_pool_add (paths, print_path (boot, i, text));

        earlier[i] = lasts[path] > 0 ? lasts[path] - 1 : SL_NONE;
        lasts[path] = i + 1;
      }
  for (guint32 path = 0; path < sl_string_pool_count (paths); path++)
    if (lasts[path] > 0)
      add_path (stats, sl_string_pool_get (paths, path), boot, self_ns, lasts[path] - 1, earlier, scratch);
}

SlStats *
sl_boot_stats_paths (const SlBoot *boot, SlRange window)
{
  g_autoptr (SlQuery) query = sl_query_new ();

  query->subject = sl_subject_find ("boot");
  sl_query_parse_by (query, "path", NULL);

  SlStats *stats = sl_stats_new (query);

  add_paths (stats, boot, window);
  return stats;
}

SlBootTotals
sl_boot_sum_categories (const SlBoot *boot, SlRange window)
{
  SlBootTotals totals = { 0 };

  SL_VEC_FOREACH (frame, &boot->frames)
    {
      gint64 ns = sl_boot_frame_clip (frame, window);

      totals.present |= ns > 0 ? 1u << frame->callsite->category : 0;
      totals.self_ns[frame->callsite->category] += ns;
      if (frame->parent != SL_NONE)
        totals.self_ns[boot->frames.at[frame->parent].callsite->category] -= ns;
    }
  return totals;
}
