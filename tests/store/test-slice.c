/* A slice is a sound trace, and its complete spans are the original's. */
#include "analysis/query/sl-longest.h"
#include "store/sl-slice.h"
#include "support/answers.h"
#include "writers/go-simulation.h"
#include "writers/net-simulation.h"

/* The complete regions that lie within @time, which is moved by @shift. */
static char *
tell_spans (SlStore *store, SlRange time, gint64 shift)
{
  g_autoptr (SlQuery) query = sl_query_new ();
  g_autoptr (SlReducer) reducer = sl_longest_reducer_new (query, NULL, 1000000);
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);

  run_reducer (store, reducer);

  const SlSpanList *spans = sl_longest_reducer_peek (reducer);

  for (guint i = 0; i < spans->longest.len; i++)
    {
      const SlListedSpan *span = &spans->longest.at[i];

      if (span->place.start + shift >= time.from
          && span->place.start + sl_listed_span_duration (span) + shift <= time.to)
        g_ptr_array_add (lines, g_strdup_printf ("%s %" G_GINT64_FORMAT " %" G_GINT64_FORMAT, span->name,
                                                 span->place.start + shift, sl_listed_span_duration (span)));
    }
  g_assert_cmpuint (lines->len, >, 20);
  return join_sorted (lines);
}

/* Takes @bytes. A slice of Go begins at time 0, and one of NetTrace keeps its times. */
static SlSlice
check_slice (GBytes *bytes, gboolean keeps_times)
{
  g_autofree char *path = save_bytes ("whole", bytes), *part_path = g_strconcat (path, ".part", NULL);
  g_autoptr (GPtrArray) inputs = sl_inputs_new ((const char *[]){ path, NULL });
  g_autoptr (GPtrArray) part_inputs = sl_inputs_new ((const char *[]){ part_path, NULL });
  g_autoptr (SlStore) whole = sl_store_open (inputs, &(SlStoreOptions){ .segment_size = 3000 }, NULL, NULL);
  SlSlice slice;

  g_bytes_unref (bytes);
  run_reducer (whole, NULL);

  gint64 end = sl_store_get_status (whole).time.to;

  g_assert_true (sl_slice_write (whole, inputs, (SlRange){ end * 2 / 5, end * 3 / 5 }, part_path, &slice, NULL, NULL));
  g_assert_true (slice.time.from > 0 && slice.time.from <= end * 2 / 5 && slice.time.to >= end * 3 / 5
                 && slice.time.to < end);

  g_autoptr (SlStore) part = sl_store_open (part_inputs, &(SlStoreOptions){ 0 }, NULL, NULL);

  assert_told (tell_warnings (part), "");

  SlStoreStatus status = sl_store_get_status (part);
  gint64 shift = keeps_times ? 0 : slice.time.from;
  /* A span at the very first instant may have begun on either side of the cut. */
  g_autofree char *expected = tell_spans (whole, (SlRange){ slice.time.from + 1, slice.time.to }, 0);

  g_assert_cmpuint (status.n_units, ==, slice.n_units);

  assert_told (tell_spans (part, (SlRange){ slice.time.from + 1, SL_RANGE_ALL.to }, shift), expected);
  return slice;
}

static void
test_nettrace (void)
{
  for (guint32 seed = 0; seed < 16; seed++)
    {
      NetSimulation simulation = { seed, { 4 + MIN (seed % 4, 2), seed % 3 == 0, 301 }, 4, 200000, 15000, seed / 4 };

      g_assert_true (check_slice (net_simulate (&simulation, NULL), TRUE).leaves_symbols);
    }
}

static void
test_go (void)
{
  for (guint32 seed = 0; seed < 6; seed++)
    {
      GoSimulation simulation = { seed, seed % 2 == 0 ? 26 : 22, 12, 3, 200000, 15000, 700 };

      g_assert_false (check_slice (go_simulate (&simulation, NULL, NULL), FALSE).leaves_symbols);
    }
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/slice/nettrace", test_nettrace);
  g_test_add_func ("/slice/go", test_go);
  return g_test_run ();
}
