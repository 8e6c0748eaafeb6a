/* Snapshots of one flight recorder. Each is a header and some generations, which are numbered through the program's
 * run. */

#include "formats/go/sl-go-private.h"

typedef struct
{
  guint64 number;
  guint64 offset, end;
  SlRange ticks; /* of its batches */
  guint64 first_thread, first_ticks;
} Generation;

typedef SL_VEC (Generation) Generations;

/* Lists them up to the number @last, or as far as they are sound. */
static gboolean
list_generations (SlSource *source, guint64 last, Generations *list, GCancellable *cancellable, GError **error)
{
  GoBatch batch;
  GoRead result;

  list->len = 0;
  for (guint64 offset = GO_HEADER_SIZE;
       (result = go_batch_read (source, offset, &batch, cancellable, error)) == GO_READ_OK;
       offset = batch.offset + batch.size)
    {
      if (batch.type != GO_END_OF_GENERATION && (list->len == 0 || batch.generation != sl_vec_last (list)->number))
        {
          if (list->len > 0
              && (sl_vec_last (list)->number >= last || batch.generation != sl_vec_last (list)->number + 1))
            break;
          *sl_vec_push (list) =
              (Generation){ batch.generation, offset, 0, SL_RANGE_EMPTY_WIDE, batch.thread, batch.ticks };
        }
      if (list->len == 0)
        break;
      sl_vec_last (list)->end = batch.offset + batch.size;
      if (batch.type != GO_END_OF_GENERATION)
        sl_range_include (&sl_vec_last (list)->ticks, (gint64) batch.ticks, (gint64) batch.ticks);
    }
  return result != GO_READ_FAILED;
}

/* Either may be cut off, so the last bytes that both have are compared. */
static gboolean
is_same (SlSource *first, const Generation *a, SlSource *second, const Generation *b)
{
  guint8 of_a[1024], of_b[sizeof of_a];
  guint64 common = MIN (a->end - a->offset, b->end - b->offset);
  gsize size = (gsize) MIN (common, sizeof of_a);

  return a->number == b->number && a->first_thread == b->first_thread && a->first_ticks == b->first_ticks
         && sl_source_read_exactly (first, a->offset + common - size, of_a, size, NULL)
         && sl_source_read_exactly (second, b->offset + common - size, of_b, size, NULL)
         && memcmp (of_a, of_b, size) == 0;
}

/* A generation's tables are written after the next has begun. A trace that was started anew begins only after them. */
static gboolean
is_next (const Generation *a, const Generation *b)
{
  return b->number == a->number + 1 && b->ticks.from > a->ticks.from && b->ticks.from <= a->ticks.to;
}

typedef struct
{
  Generations first, second;
} Lists;

static void
lists_clear (Lists *self)
{
  sl_vec_clear (&self->first);
  sl_vec_clear (&self->second);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Lists, lists_clear)

gboolean
go_join (SlSource *first, SlSource *second, SlSource **joined, GCancellable *cancellable, GError **error)
{
  g_auto (Lists) lists = { 0 };
  guint minor = go_read_version (first, NULL);

  if (minor < GO_FIRST_WITH_GENERATIONS || minor != go_read_version (second, NULL))
    return TRUE;
  if (!list_generations (second, 0, &lists.second, cancellable, error)
      || (lists.second.len > 0
          && !list_generations (first, lists.second.at[0].number, &lists.first, cancellable, error)))
    return FALSE;
  if (lists.first.len == 0)
    return TRUE;

  Generation meeting = *sl_vec_last (&lists.first);

  if (is_next (&meeting, lists.second.at))
    *joined = sl_source_new_spliced (first, meeting.end, second, GO_HEADER_SIZE);
  if (!is_same (first, &meeting, second, lists.second.at))
    return TRUE;
  if (!list_generations (first, G_MAXUINT64, &lists.first, cancellable, error)
      || !list_generations (second, G_MAXUINT64, &lists.second, cancellable, error))
    return FALSE;

  /* What they share is the same bytes, so the one that has more from there on has all. */
  if (sl_vec_last (&lists.first)->end - meeting.offset >= sl_vec_last (&lists.second)->end - GO_HEADER_SIZE)
    *joined = sl_source_ref (first);
  else
    *joined = sl_source_new_spliced (first, meeting.offset, second, GO_HEADER_SIZE);
  return TRUE;
}
