#include "widgets/sl-export.h"

#include <glib/gi18n-lib.h>

#include "paint/sl-poster.h"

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
