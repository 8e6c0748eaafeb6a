#include "widgets/sl-export.h"

#include <glib/gi18n-lib.h>

#include "model/sl-figures.h"
#include "paint/sl-poster.h"
#include "store/sl-slice.h"

#define WIDTH 1440

typedef struct
{
  SlPoster poster;
  SlBoot *boot;
  SlRule *workload;
  char *name;
  char *path;
} Export;

static void
export_free (gpointer data)
{
  Export *export = data;

  sl_summary_unref (export->poster.summary);
  sl_boot_unref (export->boot);
  sl_rule_unref (export->workload);
  g_free (export->name);
  g_free (export->path);
  g_free (export);
}

static gboolean
run_export (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Export *export = data;

  return sl_poster_save (&export->poster, export->path, cancellable, error);
}

static void
on_exported (gpointer owner, gpointer data, const GError *error)
{
  g_autofree char *name = g_filename_display_basename (((const Export *) data)->path);
  g_autofree char *done = g_strdup_printf (_ ("Exported %s"), name);

  sl_session_say (owner, error != NULL ? error->message : done);
}

void
sl_export_boot_chart (SlSession *session, const char *path, gboolean is_dark, SlJob *job)
{
  SlDocument *document = sl_session_get_document (session);
  const SlKnowledge *known = sl_session_peek (session);

  if (sl_inputs_include (sl_document_get_inputs (document), path))
    {
      sl_session_say (session, _ ("The picture would replace the trace. Choose another name."));
      return;
    }

  Export *export = g_new (Export, 1);
  *export = (Export){ .boot = sl_boot_ref (known->boot),
                      .workload = sl_rule_ref (sl_document_get_query (document)->workload),
                      .name = g_strdup (sl_document_get_name (document)),
                      .path = g_strdup (path) };
  export->poster = (SlPoster){
    .summary = sl_summary_ref (known->summary),
    .name = export->name,
    .workload = export->workload,
    .colouring = sl_session_get_place (session)->colouring,
    .boot = sl_session_get_boot_view (session),
    .is_boot_chart = TRUE,
    .view = sl_session_get_place (session)->view,
    .range = sl_session_get_place (session)->range,
    .counted = sl_session_get_counted (session),
    .width = WIDTH,
    .is_dark = is_dark,
  };
  sl_job_start (job, run_export, on_exported, session, export, export_free);
}

typedef struct
{
  SlStore *store;
  GPtrArray *inputs;
  SlRange time;
  char *path;
  SlSlice slice;
} Saving;

static void
saving_free (gpointer data)
{
  Saving *saving = data;

  sl_store_unref (saving->store);
  g_ptr_array_unref (saving->inputs);
  g_free (saving->path);
  g_free (saving);
}

static gboolean
run_saving (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Saving *saving = data;

  return sl_slice_write (saving->store, saving->inputs, saving->time, saving->path, &saving->slice, cancellable, error);
}

static void
on_saved (gpointer owner, gpointer data, const GError *error)
{
  const Saving *saving = data;
  g_autofree char *name = g_filename_display_basename (saving->path);
  g_autofree char *done =
      g_strdup_printf (_ ("Saved %s of %s segments as %s.%s"), sl_figure_count (saving->slice.n_units).text,
                       sl_figure_count (saving->slice.n_all_units).text, name,
                       saving->slice.leaves_symbols ? _ (" Symbols in the others stay behind.") : "");

  sl_session_say (owner, error != NULL ? error->message : done);
}

void
sl_export_range (SlSession *session, const char *path, SlJob *job)
{
  Saving saving = { sl_store_ref (sl_session_get_store (session)),
                    g_ptr_array_ref (sl_document_get_inputs (sl_session_get_document (session))),
                    sl_session_get_place (session)->range,
                    g_strdup (path),
                    { 0 } };

  sl_job_start (job, run_saving, on_saved, session, g_memdup2 (&saving, sizeof saving), saving_free);
}
