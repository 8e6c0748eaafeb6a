#include "support/log-answers.h"

#include "analysis/events/sl-event-counts.h"
#include "analysis/events/sl-event-page.h"

char *
requote (const char *text)
{
  return g_strdelimit (g_strdup (text), "'", '"');
}

SlStore *
open_json (const char *text)
{
  g_autofree char *json = requote (text);

  return open_text (json);
}

SlDetails *
load_details (SlStore *store, const char *name)
{
  g_autofree char *words = g_strconcat ("region name auto ", name, NULL);
  g_autoptr (SlLodTree) lod_tree = build_lod_tree (store);
  g_autoptr (SlStats) stats = compute_stats (store, words);
  SlDetails *details = NULL;

  g_assert_cmpuint (stats->rows->len, ==, 1);
  g_assert_true (sl_details_load (lod_tree, &((SlStatsRow *) stats->rows->pdata[0])->longest, stats->query->workload,
                                  G_MAXUINT, &details, NULL, NULL));
  g_assert_nonnull (details);
  return details;
}

char *
tell_event_list (SlStore *store)
{
  g_autoptr (GPtrArray) page =
      sl_event_page_load (store, &SL_ALL_EVENTS, sl_event_key_before (SL_RANGE_ALL.from), 100, NULL, NULL);
  GString *told = g_string_new (NULL);

  for (guint i = 0; i < page->len; i++)
    {
      const SlEventRecord *brief = page->pdata[i];
      g_autoptr (SlEventRecord) event = sl_event_record_load (store, brief->key, NULL, NULL);

      g_string_append_printf (told, "%s%" G_GINT64_FORMAT " %s ", i > 0 ? " | " : "", event->key.time,
                              event->site->callsite.key);
      sl_fields_print_json (&event->fields, told);
    }
  return g_strdelimit (g_string_free (told, FALSE), "\"", '\'');
}

static char *
tell_truth (const LogSimulation *simulation)
{
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < LOG_N_NAMES; i++)
    g_ptr_array_add (lines, g_strdup_printf ("%s %" G_GUINT64_FORMAT " %" G_GINT64_FORMAT " %" G_GINT64_FORMAT " 0",
                                             log_names[i], simulation->by_name[i].count,
                                             simulation->by_name[i].total_ns, simulation->by_name[i].self_ns));
  return join_sorted (lines);
}

static guint64
count_events (SlStore *store)
{
  g_autoptr (SlReducer) reducer = sl_event_counts_reducer_new (store, &SL_ALL_EVENTS);
  guint64 sum = 0;

  run_reducer (store, reducer);
  g_autoptr (GArray) rows = sl_event_counts_reducer_dup (reducer);
  for (guint i = 0; i < rows->len; i++)
    sum += g_array_index (rows, SlEventCount, i).count;
  return sum;
}

static gint64
sum_lifetimes (SlStore *store)
{
  g_autoptr (SlStacks) stacks =
      sl_value_find (store, "async", NULL) != NULL ? gather_stacks (store, "async", SL_RANGE_ALL) : NULL;

  return stacks != NULL ? stacks->sum.value : 0;
}

void
check_simulated_logs (LogDialect dialect)
{
  static const guint64 segment_sizes[] = { 0, 1, 700, 20000 };

  for (guint32 seed = 0; seed < 4; seed++)
    {
      LogSimulation simulation = { dialect, 1 + seed * 3, seed };
      g_autoptr (GBytes) bytes = g_string_free_to_bytes (log_simulate_text (&simulation, 250000));
      g_autofree char *truth = tell_truth (&simulation);
      g_autofree char *paths = NULL, *flame = NULL;

      for (gsize i = 0; i < G_N_ELEMENTS (segment_sizes); i++)
        {
          g_autoptr (SlStore) store = open_bytes (bytes, &(SlStoreOptions){ .segment_size = segment_sizes[i] });
          g_autoptr (SlStacks) wall = gather_stacks (store, "wall", SL_RANGE_ALL);

          assert_stats (store, "region name", truth);
          g_assert_cmpuint (count_events (store), ==, simulation.n_events);
          g_assert_cmpint (wall->sum.value + sum_lifetimes (store), ==,
                           simulation.by_name[0].total_ns + simulation.by_name[1].total_ns);
          g_assert_true (i != 1 || sl_store_get_status (store).n_segments > 10);
          if (i == 0)
            {
              paths = tell_stats (store, "region workload,path");
              flame = tell_weights (wall);
            }
          assert_stats (store, "region workload,path", paths);
          assert_told (tell_weights (wall), flame);
        }
    }
}
