#include "desktop/sl-recent.h"

#include <glib/gi18n.h>

#include "text/sl-humanize.h"

/* Not the application's name, under which the file chooser also lists what was exported. */
#define GROUP "Spanlight traces"

static char *
describe (const SlDocumentState *known, GFileInfo *info)
{
  SlStore *store = sl_lod_tree_get_store (known->lod_tree);
  GString *text = g_string_new (sl_store_get_format (store)->texts.title);

  if (known->state == SL_READ_ALL && known->status.duration != 0)
    g_string_append_printf (text, " · %s", sl_humanize_duration (known->status.duration).text);
  if (g_file_info_get_file_type (info) != G_FILE_TYPE_DIRECTORY)
    {
      g_autofree char *size = g_format_size ((guint64) g_file_info_get_size (info));

      g_string_append_printf (text, " · %s", size);
    }
  return g_string_free (text, FALSE);
}

static gboolean
can_open_again (const SlInput *input)
{
  return sl_input_is_folder (input) || sl_input_is_followed (input)
         || (sl_input_get_identity (input) != NULL && !g_str_equal (sl_input_get_path (input), "-"));
}

void
sl_recent_add (SlDocument *document)
{
  const GPtrArray *inputs = sl_document_get_inputs (document);

  if (inputs->len != 1 || !can_open_again (inputs->pdata[0]))
    return;

  SlRecorder *recorder = sl_document_get_recorder (document);
  g_autoptr (GFile) file =
      g_file_new_for_path (recorder != NULL ? sl_recorder_get_path (recorder) : sl_input_get_path (inputs->pdata[0]));
  g_autoptr (GFileInfo) info = g_file_query_info (file, "standard::type,standard::size,standard::content-type",
                                                  G_FILE_QUERY_INFO_NONE, NULL, NULL);
  if (info == NULL)
    return;

  g_autofree char *uri = g_file_get_uri (file), *description = describe (sl_document_peek (document), info);
  gtk_recent_manager_add_full (gtk_recent_manager_get_default (), uri,
                               &(GtkRecentData){ .description = description,
                                                 .mime_type = (char *) g_file_info_get_content_type (info),
                                                 .groups = (char *[]){ (char *) GROUP, NULL },
                                                 .app_name = (char *) g_get_application_name (),
                                                 .app_exec = (char *) "spanlight %f" });
}

static char *
tell_day (GDateTime *time)
{
  g_autoptr (GDateTime) local = g_date_time_to_local (time), now = g_date_time_new_now_local ();
  int n_days = g_date_time_get_year (local) == g_date_time_get_year (now)
                   ? g_date_time_get_day_of_year (now) - g_date_time_get_day_of_year (local)
                   : G_MAXINT;

  if (n_days == 0)
    return g_strdup (_ ("Today"));
  return n_days == 1 ? g_strdup (_ ("Yesterday")) : g_date_time_format (local, n_days > 0 && n_days < 7 ? "%A" : "%x");
}

static GtkWidget *
row_new (GtkRecentInfo *info, GFile *file)
{
  g_autofree char *path = g_filename_display_name (g_file_peek_path (file)), *name = g_path_get_basename (path);
  g_autofree char *title = sl_text_printable (name), *day = tell_day (gtk_recent_info_get_modified (info));
  g_autofree char *title_markup = g_markup_escape_text (title, -1);
  g_autofree char *subtitle_markup = g_markup_escape_text (
      gtk_recent_info_get_description (info) != NULL ? gtk_recent_info_get_description (info) : "", -1);
  AdwActionRow *row =
      g_object_new (ADW_TYPE_ACTION_ROW, "title", title_markup, "title-lines", 1, "subtitle", subtitle_markup,
                    "subtitle-lines", 1, "tooltip-text", path, "activatable", TRUE, "action-target",
                    g_variant_new_bytestring (g_file_peek_path (file)), "action-name", "win.open-path", NULL);

  adw_action_row_add_suffix (row, g_object_new (GTK_TYPE_LABEL, "label", day, "css-classes",
                                                (const char *[]){ "caption", "secondary", NULL }, NULL));
  adw_action_row_add_suffix (row, gtk_image_new_from_icon_name ("go-next-symbolic"));
  return GTK_WIDGET (row);
}

static int
compare_latest_first (gconstpointer a, gconstpointer b)
{
  return g_date_time_compare (gtk_recent_info_get_modified ((GtkRecentInfo *) b),
                              gtk_recent_info_get_modified ((GtkRecentInfo *) a));
}

GtkWidget *
sl_recent_group_new (guint n_rows)
{
  AdwPreferencesGroup *group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", _ ("Recent"), NULL);
  GList *items = g_list_sort (gtk_recent_manager_get_items (gtk_recent_manager_get_default ()), compare_latest_first);
  guint n_added = 0;

  for (GList *link = items; link != NULL && n_added < n_rows; link = link->next)
    {
      g_autoptr (GFile) file = g_file_new_for_uri (gtk_recent_info_get_uri (link->data));

      if (!gtk_recent_info_has_group (link->data, GROUP) || !gtk_recent_info_exists (link->data))
        continue;
      adw_preferences_group_add (group, row_new (link->data, file));
      n_added++;
    }
  g_list_free_full (items, (GDestroyNotify) gtk_recent_info_unref);
  if (n_added == 0)
    adw_preferences_group_add (
        group, g_object_new (GTK_TYPE_LABEL, "label", _ ("Traces that you open will be listed here"), "wrap", TRUE,
                             "css-classes", (const char *[]){ "card", "secondary", "no-recent", NULL }, NULL));
  return GTK_WIDGET (group);
}
