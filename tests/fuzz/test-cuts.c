/* Each fixture, cut at every byte, gives a true part of the whole or a clear error. */

#include "analysis/sl-event-counts.h"
#include "analysis/sl-longest.h"
#include "support/answers.h"
#include "support/fixtures.h"

typedef struct
{
  GHashTable *amounts; /* of each complete span, callsite and stack */
  const SlFormat *format;
  gint64 sum;
  gboolean is_marked;
  gboolean guesses_rate;
  gboolean doubts_end; /* it cannot tell, and says so */
  guint n_units;
} Facts;

static void
facts_clear (Facts *self)
{
  g_clear_pointer (&self->amounts, g_hash_table_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Facts, facts_clear)

/* Takes @key. */
static void
add_fact (Facts *self, char *key, gint64 amount)
{
  self->sum += amount;
  amount += GPOINTER_TO_INT (g_hash_table_lookup (self->amounts, key));
  g_hash_table_insert (self->amounts, key, GINT_TO_POINTER ((int) amount));
}

static gboolean
add_spans_and_events (Facts *self, SlStore *store, GError **error)
{
  g_autoptr (SlQuery) query = sl_query_new ();
  g_autoptr (SlFold) spans = sl_longest_fold_new (query, 10000),
                     events = sl_event_counts_fold_new (store, &SL_ALL_EVENTS);

  if (!sl_pass_run (&(SlPass){ (SlFold *[]){ spans, events }, 2 }, store, NULL, error))
    return FALSE;

  g_autoptr (GArray) counts = sl_event_counts_fold_dup (events);

  for (guint i = 0; i < sl_longest_fold_peek (spans)->len; i++)
    {
      const SlListedSpan *span = &g_array_index (sl_longest_fold_peek (spans), SlListedSpan, i);

      add_fact (self, g_strdup_printf ("span %s of %" G_GINT64_FORMAT " ns", span->name, span->duration), 1);
    }
  for (guint i = 0; i < counts->len; i++)
    add_fact (self, g_strconcat ("event ", g_array_index (counts, SlEventCount, i).callsite.key, NULL),
              (gint64) g_array_index (counts, SlEventCount, i).count);
  return TRUE;
}

static gboolean
learn (Facts *self, GBytes *bytes, GError **error)
{
  SlSource *source = sl_input_unpack (sl_source_new_for_bytes (bytes), NULL, NULL, error);
  g_autoptr (SlStore) store =
      source != NULL
          ? sl_store_open_source (source, NULL, &(SlStoreOptions){ .jobs = 1, .no_cache = TRUE }, NULL, error)
          : NULL;

  self->amounts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  if (store == NULL || (sl_store_get_profile (store) == NULL && !add_spans_and_events (self, store, error)))
    return FALSE;
  if (sl_store_get_profile (store) != NULL)
    {
      g_autoptr (SlStacks) stacks = gather_stacks (store, sl_values_of (store)->id, SL_RANGE_ALL);

      SL_VEC_FOREACH (weight, &stacks->weights)
        add_fact (self, sl_stacks_dup_key (stacks, weight), ABS (weight->amount.value));
    }

  SlStoreStatus status = sl_store_get_status (store);
  g_autofree char *warnings = tell_warnings (store);

  self->is_marked = status.truncated;
  self->guesses_rate = status.guesses_rate;
  self->doubts_end = strstr (warnings, "may have been cut") != NULL || strstr (warnings, "may be cut") != NULL;
  self->format = sl_store_get_format (store);
  self->n_units = status.n_units;
  return TRUE;
}

static const char *
find_untruth (const Facts *part, const Facts *whole)
{
  GHashTableIter iter;
  gpointer key, amount;

  for (g_hash_table_iter_init (&iter, part->amounts); g_hash_table_iter_next (&iter, &key, &amount);)
    if (GPOINTER_TO_INT (amount) > GPOINTER_TO_INT (g_hash_table_lookup (whole->amounts, key))
        && !(part->guesses_rate && g_str_has_prefix (key, "span ")))
      return key;
  return NULL;
}

/* How many cuts leave what could as well be a shorter trace. */
static gsize
count_hidden_cuts (const char *format, GBytes *bytes, const Facts *whole)
{
  gsize size, n_ends = 0;
  const char *text = g_bytes_get_data (bytes, &size);

  if (text[0] == '\x1f' || g_str_equal (format, "nettrace"))
    return 0;
  if (g_str_equal (format, "go"))
    return whole->n_units;
  if (!g_str_equal (format, "chrome") && !g_str_equal (format, "tracing"))
    return size;
  /* After a record's brace, its comma or its end of line. */
  for (gsize i = 0; i < size; i++)
    n_ends += text[i] == '\n' ? 3 : 0;
  return n_ends;
}

static void
test_cuts (gconstpointer format)
{
  g_autoptr (GPtrArray) fixtures = list_fixtures (format);
  guint n_cuts = 0, n_refused = 0;

  for (guint i = 0; i < fixtures->len; i++)
    {
      g_auto (Facts) whole = { 0 };
      gsize n_unmarked = 0;

      g_assert_true (learn (&whole, fixtures->pdata[i], NULL));
      g_assert_true (whole.sum > 0 && !whole.doubts_end);
      for (gsize size = 0; size < g_bytes_get_size (fixtures->pdata[i]); size++, n_cuts++)
        {
          g_autoptr (GBytes) bytes = g_bytes_new_from_bytes (fixtures->pdata[i], 0, size);
          g_autoptr (GError) error = NULL;
          g_auto (Facts) part = { 0 };

          if (!learn (&part, bytes, &error))
            {
              g_assert_true (error->domain == SL_ERROR && g_str_has_suffix (error->message, "."));
              n_refused++;
            }
          else if (part.format != whole.format) /* The words and a number that begin a dump are also a folded stack. */
            g_assert_true (g_str_equal (part.format->id, "folded") && g_hash_table_size (part.amounts) == 1);
          else if (!part.doubts_end && find_untruth (&part, &whole) != NULL)
            {
              g_test_fail_printf ("Fixture %u, cut after %zu bytes, has too much of: %s", i, size,
                                  find_untruth (&part, &whole));
              break;
            }
          else
            n_unmarked += part.sum < whole.sum && !part.is_marked;
        }
      if (n_unmarked > count_hidden_cuts (format, fixtures->pdata[i], &whole))
        g_test_fail_printf ("Fixture %u has %zu cuts that are not marked", i, n_unmarked);
    }
  g_test_message ("%u cuts, of which %u were refused", n_cuts, n_refused);
}

int
main (int argc, char **argv)
{
  static const char *const formats[] = {
    "go", "nettrace", "tslog", "initcall", "pprof", "folded", "chrome", "tracing"
  };

  init_tests (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      g_autofree char *path = g_strconcat ("/cuts/", formats[i], NULL);

      g_test_add_data_func (path, formats[i], test_cuts);
    }
  return g_test_run ();
}
