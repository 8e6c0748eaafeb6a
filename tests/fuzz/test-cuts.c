/* Each fixture, cut at every byte, gives a true part of the whole or a clear error. */

#include "analysis/events/sl-event-counts.h"
#include "analysis/query/sl-longest.h"
#include "support/answers.h"
#include "support/bytes-source.h"
#include "support/fixtures.h"

typedef struct
{
  GHashTable *amounts; /* of each complete span, callsite and stack */
  const SlFormat *format;
  gint64 sum;
  gboolean is_marked;
  gboolean guesses_rate;
  gboolean doubts_end; /* it cannot tell, and says so */
  char *warnings;
  guint n_units;
} Facts;

static void
facts_clear (Facts *self)
{
  g_clear_pointer (&self->amounts, g_hash_table_unref);
  g_free (self->warnings);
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
  g_autoptr (SlQuery) query =
      parse_query (sl_store_get_format (store)->kinds & SL_KIND_BIT (SL_KIND_UNIT) ? "unit name" : "region name");
  g_autoptr (SlReducer) spans = sl_longest_reducer_new (query, NULL, 10000),
                        events = sl_event_counts_reducer_new (store, &SL_ALL_EVENTS);

  if (!sl_pass_run (&(SlPass){ (SlReducer *[]){ spans, events }, 2 }, store, NULL, error))
    return FALSE;

  g_autoptr (GArray) counts = sl_event_counts_reducer_dup (events);

  for (guint i = 0; i < sl_longest_reducer_peek (spans)->longest.len; i++)
    {
      const SlListedSpan *span = &sl_longest_reducer_peek (spans)->longest.at[i];

      add_fact (self,
                g_strdup_printf ("span %s of %" G_GINT64_FORMAT " ns", span->name, sl_listed_span_duration (span)), 1);
    }
  for (guint i = 0; i < counts->len; i++)
    add_fact (self, g_strconcat ("event ", g_array_index (counts, SlEventCount, i).callsite.key, NULL),
              (gint64) g_array_index (counts, SlEventCount, i).count);
  return TRUE;
}

static gboolean
learn (Facts *self, GBytes *bytes, GError **error)
{
  SlSource *source = sl_input_unpack (bytes_source_new (bytes), NULL, NULL, error);
  g_autoptr (SlStore) store =
      source != NULL
          ? sl_store_open_source (source, NULL, &(SlStoreOptions){ .jobs = 1, .no_cache = TRUE }, NULL, error)
          : NULL;

  self->amounts = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  if (store == NULL || (sl_store_get_profile (store) == NULL && !add_spans_and_events (self, store, error)))
    return FALSE;
  if (sl_store_get_profile (store) != NULL)
    {
      g_autoptr (SlStacks) stacks = gather_stacks (store, sl_store_get_values (store)->id, SL_RANGE_ALL);

      SL_VEC_FOREACH (weight, &stacks->weights)
        add_fact (self, sl_stacks_dup_key (stacks, weight), ABS (weight->amount.value));
    }

  SlStoreStatus status = sl_store_get_status (store);
  const char *warnings = self->warnings = tell_warnings (store);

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

/* Warnings end in counts and places, which a cut changes. Only a changed count of damaged lines is news. */
static gboolean
has_new_warning (const Facts *part, const Facts *whole)
{
  g_auto (GStrv) warnings = g_strsplit (part->warnings, "\n", -1);

  for (char **warning = warnings; *warning != NULL; warning++)
    {
      if (strstr (*warning, "damaged") == NULL)
        (*warning)[MIN (strlen (*warning), 25)] = '\0';
      if (strstr (whole->warnings, *warning) == NULL)
        return TRUE;
    }
  return FALSE;
}

/* Whether a protobuf message, whose fields are numbers and byte strings, has a field that ends at @size. */
static gboolean
ends_field (GBytes *bytes, gsize size)
{
  SlCursor cursor = sl_cursor (g_bytes_get_data (bytes, NULL), size);

  while (sl_cursor_left (&cursor) > 0 && !cursor.failed)
    {
      guint64 type = sl_cursor_varint (&cursor) & 7, number = sl_cursor_varint (&cursor);

      sl_cursor_take (&cursor, type == 2 ? number : 0);
    }
  return !cursor.failed;
}

/* Whether the first @size bytes could as well be a shorter trace. */
static gboolean
ends_frame (GBytes *bytes, gsize size)
{
  const guint8 *all = g_bytes_get_data (bytes, NULL);
  gsize end = 0;

  while (end < size)
    end += 4 + ((gsize) all[end + 2] << 8 | all[end + 3]);
  return end == size;
}

static gboolean
could_be_whole (const char *format, GBytes *bytes, gsize size)
{
  const char *text = g_bytes_get_data (bytes, NULL), *line_feed = memrchr (text, '\n', size);
  const char *line = line_feed != NULL ? line_feed + 1 : text;
  g_autofree char *tail = g_strndup (line, (gsize) (text + size - line));

  if (text[0] == '\x1f' || g_str_equal (format, "nettrace"))
    return FALSE;
  if (g_str_equal (format, "go"))
    return TRUE; /* These are counted instead. */
  if (g_str_equal (format, "otlp") && text[0] == '\0')
    return ends_frame (bytes, size);
  if ((g_str_equal (format, "pprof") && text[0] != '-') || g_str_equal (format, "perfetto"))
    return ends_field (bytes, size);
  if (g_strstrip (tail)[0] == '\0' || text[size] == '\n')
    return TRUE;
  if (g_str_equal (format, "chrome") || g_str_equal (format, "tracing"))
    return g_str_has_suffix (tail, "}") || g_str_has_suffix (tail, "},");

  /* What says that start-up has finished comes first here, and the units after it are known by their whole lines. */
  if (g_str_equal (format, "systemd"))
    return g_str_has_suffix (tail, "}") || g_str_has_suffix (tail, "},")
           || (strchr (tail, '{') == NULL && strstr (tail, "Monotonic=") == NULL);
  /* A kernel's log has other lines among its records, and many begin like one. */
  return g_str_equal (format, "initcall") && !g_regex_match_simple ("calling +\\S+ +@| returned .", tail, 0, 0);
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

          else if (part.format != whole.format) /* The words and a number that begin a dump are also a folded stack,
                                                   whose count may be 0. */
            g_assert_true (g_str_equal (part.format->id, "folded") && g_hash_table_size (part.amounts) <= 1);
          else if (!part.doubts_end && find_untruth (&part, &whole) != NULL)
            {
              g_test_fail_printf ("Fixture %u, cut after %zu bytes, has too much of: %s", i, size,
                                  find_untruth (&part, &whole));
              break;
            }
          else if (part.sum < whole.sum && !part.is_marked && !has_new_warning (&part, &whole))
            {
              n_unmarked++;
              if (!could_be_whole (format, fixtures->pdata[i], size))
                g_test_fail_printf ("Fixture %u, cut after %zu bytes, passes for a whole trace", i, size);
            }
        }
      /* Go can only end unnoticed with a generation. */
      if (g_str_equal (format, "go"))
        g_assert_cmpuint (n_unmarked, <=, whole.n_units);
    }
  g_test_message ("%u cuts, of which %u were refused", n_cuts, n_refused);
}

int
main (int argc, char **argv)
{
  static const char *const formats[] = { "go",    "nettrace", "tslog",    "initcall", "systemd", "perf",   "cpuprofile",
                                         "ninja", "otlp",     "perfetto", "pprof",    "folded",  "chrome", "tracing" };

  init_tests (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      g_autofree char *path = g_strconcat ("/cuts/", formats[i], NULL);

      g_test_add_data_func (path, formats[i], test_cuts);
    }
  return g_test_run ();
}
