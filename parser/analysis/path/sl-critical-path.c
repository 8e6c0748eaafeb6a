#include "analysis/path/sl-critical-path.h"

#include <glib/gi18n-lib.h>

#include "analysis/query/sl-longest.h"
#include "base/sl-ref-count.h"
#include "io/sl-error.h"
#include "text/sl-humanize.h"

typedef struct
{
  SlCriticalPath *path;
  GError *error;
} Finder;

static void
critical_path_clear (gpointer data)
{
  SlCriticalPath *self = data;

  sl_vec_clear (&self->steps);
  sl_vec_clear (&self->shares);
  sl_vec_clear (&self->rows);
  sl_causes_free (self->causes);
  sl_string_pool_free (self->tracks);
}

SL_DEFINE_REF_COUNTED (SlCriticalPath, sl_critical_path, critical_path_clear)

static gboolean
is_full (const SlCriticalPath *self)
{
  return self->steps.len == SL_MAX_PATH_STEPS;
}

static void
take_step (const SlPathStep *step, gpointer data)
{
  Finder *self = data;
  SlCriticalPath *path = self->path;
  gboolean is_rest = path->steps.len == SL_MAX_PATH_STEPS - 1;

  if (self->error != NULL || is_full (path))
    return;

  g_autofree char *track = step->title != NULL ? g_strdup (step->title->name)
                                               : sl_track_describe (step->track_type, step->track_id, step->named);
  const SlCause *cause =
      sl_causes_find (path->causes, "", is_rest ? &(SlStepCause){ &sl_path_too_long } : &step->cause, &self->error);

  *sl_vec_push (&path->steps) =
      (SlCriticalStep){ is_rest ? path->time.from : step->start,
                        step->end,
                        cause,
                        sl_string_pool_get (path->tracks, sl_string_pool_add (path->tracks, track)),
                        step->row,
                        step->lane,
                        step->level };
}

static int
compare_steps (const void *a, const void *b)
{
  return SL_COMPARE (((const SlCriticalStep *) a)->start, ((const SlCriticalStep *) b)->start);
}

static int
compare_shares (const void *a, const void *b)
{
  const SlPathShare *x = a, *y = b;

  return x->ns != y->ns ? SL_COMPARE (y->ns, x->ns) : SL_COMPARE (x->longest, y->longest);
}

static void
add_up_shares (SlCriticalPath *self)
{
  g_autoptr (SlStringPool) titles = sl_string_pool_new ();

  for (guint i = 0; i < self->steps.len; i++)
    {
      const SlCriticalStep *step = &self->steps.at[i];
      guint32 number = sl_string_pool_add (titles, step->cause->title);

      sl_vec_extend (&self->shares, number);

      SlPathShare *share = &self->shares.at[number - 1];
      const SlCriticalStep *longest = &self->steps.at[share->longest];

      if (share->ns == 0 || step->end - step->start > longest->end - longest->start)
        share->longest = i;
      share->ns += step->end - step->start;
    }
  sl_vec_sort (&self->shares, compare_shares);
}

static void
add_up_rows (SlCriticalPath *self, guint32 own_row)
{
  g_auto (SlIdMap) indexes = { 0 };

  *sl_id_map_put (&indexes, own_row) = 0;
  *sl_vec_push (&self->rows) = (SlPathRow){ own_row };
  for (guint i = self->steps.len; i-- > 0;)
    {
      const SlCriticalStep *step = &self->steps.at[i];
      guint32 *index = sl_id_map_put (&indexes, step->row);

      if (*index == SL_NONE)
        {
          *index = self->rows.len;
          *sl_vec_push (&self->rows) = (SlPathRow){ step->row };
        }

      SlPathRow *row = &self->rows.at[*index];
      const SlCriticalStep *longest = &self->steps.at[row->longest];

      row->has_several_tracks |= row->ns > 0 && longest->track != step->track;
      if (row->ns == 0 || step->end - step->start > longest->end - longest->start)
        row->longest = i;
      row->ns += step->end - step->start;
      self->depth = MAX (self->depth, step->level);
    }
}

const SlCriticalStep *
sl_critical_path_get_step (const SlCriticalPath *self, gint64 time)
{
  guint low = 0;

  for (guint high = self->steps.len, middle; (middle = (low + high) / 2) > low;)
    *(self->steps.at[middle].start <= time ? &low : &high) = middle;
  return self->steps.len > 0 ? &self->steps.at[low] : NULL;
}

SlCriticalPath *
sl_critical_path_find (SlStore *store, SlSegment *segment, SlKind kind, const SlSpan *span, GCancellable *cancellable,
                       GError **error)
{
  g_autoptr (SlCriticalPath) self = g_atomic_rc_box_new (SlCriticalPath);
  g_autoptr (SlPathWalk) walk = sl_path_walk_new (sl_store_get_format (store));
  Finder finder = { self, NULL };

  *self = (SlCriticalPath){ sl_span_get_time (span), .causes = sl_causes_new (store), .tracks = sl_string_pool_new () };
  for (gboolean is_first = TRUE, is_done = FALSE; !is_done && !is_full (self) && finder.error == NULL; is_first = FALSE)
    {
      g_autoptr (SlSegment) next = is_first
                                       ? sl_segment_ref (segment)
                                       : sl_store_get_segment (store, sl_path_walk_get_next (walk), cancellable, error);
      g_autoptr (SlSchedule) schedule = next != NULL ? sl_schedule_new (store, next, error) : NULL;

      if (schedule == NULL)
        return NULL;
      if (is_first)
        sl_path_walk_begin (walk, schedule, kind, span, span->start);
      is_done = sl_path_walk_advance (walk, schedule, &(SlPathSink){ take_step, NULL, &finder });
    }
  if (finder.error != NULL)
    {
      g_propagate_error (error, finder.error);
      return NULL;
    }

  sl_vec_sort (&self->steps, compare_steps);
  add_up_shares (self);
  add_up_rows (self, segment->tracks.at[span->track].row);
  return g_steal_pointer (&self);
}

static gboolean
is_listed (const SlSegment *segment, const SlSpan *span, const SlListedSpan *listed)
{
  return (span->flags & SL_SPAN_ENDS_HERE) && span->start == listed->place.start && span->end == listed->place.end
         && segment->tracks.at[span->track].serial == listed->serial && span->id == listed->id
         && g_str_equal (sl_segment_callsite (segment, span)->name, listed->callsite->name);
}

SlCriticalPath *
sl_critical_path_of_row (SlStore *store, SlQuery *query, const char *key, guint rank, const SlPass *base,
                         GCancellable *cancellable, GError **error)
{
  g_autoptr (SlReducer) longest = sl_longest_reducer_new (query, key, rank);
  SlKind kind = query->subject->kind;

  if (!sl_pass_run_with (base, &longest, 1, store, cancellable, error))
    return NULL;

  const SlSpanList *spans = sl_longest_reducer_peek (longest);

  if (spans->count == 0)
    return SL_FAIL_NULL (
        error, SL_ERROR_ABSENT,
        _ ("No complete span has the key “%s”. The command stats, with the same --by, lists the keys."), key);

  for (guint index = 0; spans->longest.len == rank && index < sl_store_get_status (store).n_linked; index++)
    {
      const SlListedSpan *listed = sl_vec_last (&spans->longest);

      if (!sl_range_meets (sl_store_get_segment_time (store, index), (SlRange){ listed->place.end, listed->place.end }))
        continue;

      g_autoptr (SlSegment) segment = sl_store_get_segment (store, index, cancellable, error);

      if (segment == NULL)
        return NULL;
      SL_VEC_FOREACH (span, &segment->spans[kind])
        if (is_listed (segment, span, listed))
          return sl_critical_path_find (store, segment, kind, span, cancellable, error);
    }
  return SL_FAIL_NULL (error, SL_ERROR_ABSENT,
                       _ ("There is no span of rank %s. The number of complete spans in that row is %s."),
                       sl_humanize_count (rank).text, sl_humanize_count (spans->count).text);
}
