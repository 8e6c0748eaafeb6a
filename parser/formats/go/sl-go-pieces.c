#include "formats/go/sl-go-pieces.h"

guint32
go_pieces_add_block (GoPieces *self)
{
  guint32 first = self->goroutine_indexes.len;

  sl_vec_extend (&self->goroutine_indexes, first + GO_IDS_IN_BLOCK);
  return first;
}

/* Ordering */

static int
compare_seqs (gconstpointer a, gconstpointer b, gpointer unused)
{
  return SL_COMPARE (((const GoPiece *) a)->seq, ((const GoPiece *) b)->seq);
}

static int
compare_times (gconstpointer a, gconstpointer b, gpointer steps)
{
  const GoStep *first = steps;
  return SL_COMPARE (first[((const GoPiece *) a)->first_step].ticks, first[((const GoPiece *) b)->first_step].ticks);
}

static gboolean
is_in_order (const GoPiece *pieces, guint32 n)
{
  for (guint32 i = 1; i < n; i++)
    if (pieces[i].seq <= pieces[i - 1].seq)
      return FALSE;
  return TRUE;
}

/* In a sound trace the numbers are consecutive, so each piece can be put straight into its place. Those that were
 * omitted leave gaps, which are then closed. */
static gboolean
place_by_seq (GoPieces *self, GoPiece *pieces, guint32 n)
{
  guint32 least = G_MAXUINT32, most = 0;

  for (guint32 i = 0; i < n; i++)
    {
      least = MIN (least, pieces[i].seq);
      most = MAX (most, pieces[i].seq);
    }
  if (most - least >= (guint64) n * (self->omits_states ? 16 : 1))
    return FALSE;

  self->unordered.len = 0;
  sl_vec_extend (&self->unordered, most - least + 1);
  GoPiece *places = self->unordered.at;

  for (guint32 i = 0; i < n; i++)
    {
      if (places[pieces[i].seq - least].end_step != 0)
        return FALSE;
      places[pieces[i].seq - least] = pieces[i];
    }
  for (guint32 i = 0; i < n; places++)
    {
      pieces[i] = *places;
      i += places->end_step != 0;
    }
  return TRUE;
}

/* A goroutine that serves calls from C is destroyed and created again under one ID, and counts from 0 each time. */
static void
order_goroutine (GoPieces *self, const GoGoroutine *goroutine)
{
  GoPiece *pieces = self->pieces.at + goroutine->first_piece;
  guint32 n = goroutine->n_pieces;

  if (!(goroutine->marks & GO_MARK_MAY_BE_REBORN) && (is_in_order (pieces, n) || place_by_seq (self, pieces, n)))
    return;
  g_qsort_with_data (pieces, (int) n, sizeof *pieces, compare_times, self->steps.at);
  for (guint32 first = 0, end = 1; first < n; end++)
    if (end == n || self->steps.at[pieces[end].first_step].type == GO_CREATE_SYSCALL)
      {
        g_qsort_with_data (pieces + first, (int) (end - first), sizeof *pieces, compare_seqs, NULL);
        first = end;
      }
}

/* Of two at one tick, an end comes first. */
static int
compare_values (const void *a, const void *b)
{
  const GoStep *x = a, *y = b;
  return x->value != y->value ? SL_COMPARE (x->value, y->value) : SL_COMPARE (y->type, x->type);
}

/* It came and went without a step that anybody needs. */
static inline gboolean
is_left_out (const GoGoroutine *goroutine)
{
  return (goroutine->marks & (GO_MARK_BORN | GO_MARK_DIES | GO_MARK_NEEDED)) == (GO_MARK_BORN | GO_MARK_DIES);
}

void
go_pieces_order (GoPieces *self)
{
  guint32 n = 0;

  SL_VEC_FOREACH (goroutine, &self->goroutines)
    {
      goroutine->first_piece = n;
      n += is_left_out (goroutine) ? 0 : goroutine->n_pieces;
      goroutine->n_pieces = 0;
    }

  sl_vec_reserve (&self->pieces, n);
  self->pieces.len = n;
  SL_VEC_FOREACH (piece, &self->unordered)
    {
      GoGoroutine *goroutine = &self->goroutines.at[piece->goroutine];

      if (!is_left_out (goroutine))
        self->pieces.at[goroutine->first_piece + goroutine->n_pieces++] = *piece;
    }

  SL_VEC_FOREACH (goroutine, &self->goroutines)
    if (goroutine->n_pieces > 1)
      order_goroutine (self, goroutine);
  sl_vec_sort (&self->collections, compare_values);
  sl_vec_sort (&self->pauses, compare_values);
}

void
go_pieces_empty (GoPieces *self)
{
  self->steps.len = self->unordered.len = self->goroutines.len = self->task_begins.len = self->task_ends.len = 0;
  self->collections.len = self->pauses.len = self->heap.len = self->diagnostics.len = self->goroutine_indexes.len = 0;
  self->n_processors = 0;
  sl_id_map_empty (&self->blocks);
  go_cpu_slices_empty (&self->cpu_slices);
}

void
go_pieces_clear (GoPieces *self)
{
  sl_vec_clear (&self->steps);
  sl_vec_clear (&self->pieces);
  sl_vec_clear (&self->goroutines);
  sl_vec_clear (&self->task_begins);
  sl_vec_clear (&self->task_ends);
  sl_vec_clear (&self->collections);
  sl_vec_clear (&self->pauses);
  sl_vec_clear (&self->heap);
  go_cpu_slices_clear (&self->cpu_slices);
  sl_vec_clear (&self->unordered);
  sl_vec_clear (&self->diagnostics);
  sl_vec_clear (&self->goroutine_indexes);
  sl_id_map_clear (&self->blocks);
}
