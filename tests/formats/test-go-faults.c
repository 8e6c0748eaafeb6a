/* Go traces that are cut, damaged or of an unknown version. */

#include "support/answers.h"
#include "support/bytes-source.h"
#include "writers/go-simulation.h"

static void
test_versions (void)
{
  static const struct
  {
    guint version;
    const char *message;
  } refusals[] = { { 10, "older than 1.11" }, { 27, "version 1.27, which is newer" }, { 100, "version 1.100" } };

  for (gsize i = 0; i < G_N_ELEMENTS (refusals); i++)
    {
      g_autoptr (GBytes) bytes = go_writer_finish (go_writer_new (refusals[i].version, NULL));
      g_autoptr (GError) error = NULL;
      g_assert_null (sl_store_open_source (bytes_source_new (bytes), NULL, &(SlStoreOptions){ 0 }, NULL, &error));
      g_assert_error (error, SL_ERROR, SL_ERROR_VERSION);
      g_assert_nonnull (strstr (error->message, refusals[i].message));
    }
}

/* Each generation has a region of 10 ns, and the end of one of 1000 ns. Sets @ends to where each generation ends. */
static GBytes *
write_generations (guint version, guint n_generations, gsize *ends)
{
  GoWriter *w = go_writer_new (version, NULL);

  for (guint64 i = 0; i < n_generations; i++)
    {
      RUNNING (w, 1000 * i, 1);
      if (i > 0)
        END (w, 1000 * i + 100, "long");
      EVENT (w, 1000 * i + 100, EV_REGION_BEGIN, 0, go_writer_string (w, "long"), go_writer_stack (w, "main.main"));
      go_writer_end_batches (w);
      BEGIN (w, 1000 * i + 200, "short");
      END (w, 1000 * i + 210, "short");
      go_writer_end_generation (w);
      ends[i] = go_writer_get_size (w);
    }
  return go_writer_finish (w);
}

static void
test_cut_at_every_byte (void)
{
  static const char *const answers[] = { "", "long 0 0 0 1 | short 1 10 10 0", "long 1 1000 990 1 | short 2 20 20 0" };

  for (guint version = 23; version <= 26; version += 3)
    {
      gsize ends[3];
      g_autoptr (GBytes) whole = write_generations (version, 3, ends);

      for (gsize size = 17; size < ends[2]; size++)
        {
          g_autoptr (GBytes) part = g_bytes_new_from_bytes (whole, 0, size);
          g_autoptr (SlStore) store = open_bytes (part, &(SlStoreOptions){ .jobs = 1 });
          guint n_whole = size < ends[0] ? 0 : size < ends[1] ? 1 : 2;

          assert_stats (store, "region name", answers[n_whole]);
          g_assert_cmpuint (sl_store_get_status (store).n_units, ==, n_whole);
          g_assert_cmpint (sl_store_get_status (store).truncated, ==, size != ends[0] && size != ends[1]);
        }
    }
}

/* Whatever became of the third generation, nothing is paired across it. */
static void
assert_third_is_lost (GByteArray *array, const char *message)
{
  g_autoptr (GBytes) bytes = g_byte_array_free_to_bytes (array);
  g_autoptr (SlStore) store = open_bytes (bytes, NULL);
  g_autofree char *warnings = tell_warnings (store);
  g_autoptr (GArray) losses = sl_store_dup_losses (store);

  assert_stats (store, "region name", "long 2 2000 1980 3 | short 4 40 40 0");
  g_assert_nonnull (strstr (warnings, message));
  g_assert_false (sl_store_get_status (store).truncated);
  g_assert_cmpuint (losses->len, ==, 1);
  g_assert_cmpint (g_array_index (losses, SlRange, 0).to, ==, 3000);
}

static void
test_damage_in_the_middle (void)
{
  for (guint version = 23; version <= 26; version += 3)
    {
      gsize ends[5];
      GByteArray *zeroed = g_bytes_unref_to_array (write_generations (version, 5, ends));
      GByteArray *shortened = g_bytes_unref_to_array (write_generations (version, 5, ends));

      memset (zeroed->data + ends[1], 0, ends[2] - ends[1] - 20);
      assert_third_is_lost (zeroed, "are damaged");
      assert_third_is_lost (g_byte_array_remove_range (shortened, (guint) ends[1], (guint) (ends[2] - ends[1])),
                            "Generations are missing");
    }
}

int
main (int argc, char **argv)
{
  init_tests (&argc, &argv);
  g_test_add_func ("/go/versions", test_versions);
  g_test_add_func ("/go/cut-at-every-byte", test_cut_at_every_byte);
  g_test_add_func ("/go/damage-in-the-middle", test_damage_in_the_middle);
  return g_test_run ();
}
