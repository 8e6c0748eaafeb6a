#include "analysis/compare/sl-run.h"

#include "analysis/compare/sl-machine-delay.h"
#include "analysis/stacks/sl-stack-gather.h"
#include "analysis/stats/sl-boot-stats.h"

#include <glib/gi18n-lib.h>

SlRunSort
sl_run_sort_of (SlStore *store)
{
  if (sl_store_get_profile (store) != NULL)
    return SL_RUN_OF_STACKS;
  return sl_store_get_format (store)->kinds & SL_KIND_BIT (SL_KIND_PATH) ? SL_RUN_OF_BOOT : SL_RUN_OF_SPANS;
}

gboolean
sl_run_sorts_check (SlRunSort a, SlRunSort b, GError **error)
{
  static const char *const titles[] = { N_ ("a trace"), N_ ("a boot"), N_ ("a profile") };

  if (a != b)
    g_set_error (error, SL_ERROR, SL_ERROR_ABSENT,
                 _ ("A is %s and B is %s. Compare two traces, two boots or two profiles."), _ (titles[a]),
                 _ (titles[b]));
  return a == b;
}

static SlRun
describe (SlStore *store, SlRange window)
{
  SlStoreStatus status = sl_store_get_status (store);

  return (SlRun){ sl_run_sort_of (store),
                  sl_store_get_format (store),
                  .length =
                      sl_store_get_profile (store) != NULL ? status.duration : sl_range_overlap (status.time, window),
                  .n_lost_events = status.n_lost_events,
                  .has_loss = status.has_loss,
                  .guesses_rate = status.guesses_rate };
}

static gboolean
read_spans (SlRun *self, SlStore *store, SlQuery *query, const SlPass *base, GCancellable *cancellable, GError **error)
{
  gboolean tells_delay =
      (sl_store_get_format (store)->kinds & SL_KIND_BIT (SL_KIND_STATE)) && query->subject->kind != SL_KIND_STATE;
  g_autoptr (SlReducer) stats = sl_stats_reducer_new_for_verdicts (query),
                        delay = sl_machine_delay_reducer_new (query->starts);

  if (!sl_pass_run_with (base, (SlReducer *[]){ stats, delay }, tells_delay ? 2 : 1, store, cancellable, error))
    return FALSE;
  *self = describe (store, query->starts);
  self->stats = sl_stats_reducer_take (stats);
  self->machine_delay = sl_machine_delay_reducer_get (delay);
  return TRUE;
}

static gboolean
read_stacks (SlRun *self, SlStore *store, SlStackQuery query, const SlPass *base, GCancellable *cancellable,
             GError **error)
{
  query.value = sl_value_find (store, query.value->id, error);

  SlStacks *stacks = query.value != NULL ? sl_stacks_gather (store, &query, base, cancellable, error) : NULL;

  if (stacks == NULL)
    return FALSE;
  *self = describe (store, query.window);
  self->stacks = stacks;
  self->sort = query.value->source == SL_OF_BOOT ? SL_RUN_OF_BOOT : SL_RUN_OF_STACKS;
  if (self->sort == SL_RUN_OF_BOOT)
    self->length = stacks->sum.value;
  return TRUE;
}

gboolean
sl_run_read (SlRun *self, SlStore *store, const SlRunRequest *request, const SlPass *base, GCancellable *cancellable,
             GError **error)
{
  if (request->stacks.value != NULL)
    return read_stacks (self, store, request->stacks, base, cancellable, error);

  g_autoptr (SlBoot) boot = sl_boot_new (store);
  SlRange window = request->stacks.window;

  if (boot == NULL || request->wants_spans)
    {
      if (!read_spans (self, store, request->spans, base, cancellable, error))
        return FALSE;
      if (boot != NULL)
        self->length = sl_range_overlap ((SlRange){ boot->firmware_end, boot->time.to }, request->spans->starts);
      return TRUE;
    }

  window.from = request->shows_firmware ? window.from : MAX (window.from, boot->firmware_end);

  SlStacks *stacks = NULL;

  if (!request->omits_stacks && (stacks = sl_boot_stats_stacks (boot, window, error)) == NULL)
    return FALSE;
  *self = describe (store, window);
  self->length = sl_range_overlap (boot->time, window);
  self->stats = sl_boot_stats_paths (boot, window);
  self->stacks = stacks;
  return TRUE;
}

void
sl_run_clear (SlRun *self)
{
  g_clear_pointer (&self->stats, sl_stats_unref);
  g_clear_pointer (&self->stacks, sl_stacks_unref);
}

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

GStrv
sl_run_list_files (const char *path, GError **error)
{
  if (g_str_equal (path, "-") || !g_file_test (path, G_FILE_TEST_IS_DIR))
    return g_strdupv ((char *[]){ (char *) path, NULL });

  g_autoptr (GPtrArray) paths = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GDir) folder = g_dir_open (path, 0, error);
  g_autofree char *title = g_filename_display_name (path);

  if (folder == NULL)
    return NULL;
  for (const char *name; (name = g_dir_read_name (folder)) != NULL;)
    if (name[0] != '.')
      g_ptr_array_add (paths, g_build_filename (path, name, NULL));
    /* A build's log is hidden, and its folder is one run. */
    else if (sl_format_find_taker (name) != NULL)
      return g_strdupv ((char *[]){ (char *) path, NULL });
  if (paths->len == 0)
    return SL_FAIL_NULL (error, SL_ERROR_ABSENT, _ ("The folder %s is empty. Put one file in it for each run."), title);
  g_ptr_array_sort (paths, compare_paths);
  g_ptr_array_add (paths, NULL);
  return (GStrv) g_ptr_array_free (g_steal_pointer (&paths), FALSE);
}
