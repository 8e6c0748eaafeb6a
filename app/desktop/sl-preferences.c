#include "desktop/sl-preferences.h"

#include <glib/gi18n.h>

#include "io/sl-disk-cache.h"
#include "session/sl-settings.h"

#define MIB ((guint64) 1024 * 1024)

static GtkWidget *
row_new (const char *title, const char *subtitle, GtkWidget *control)
{
  AdwActionRow *row =
      g_object_new (ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle, "use-markup", FALSE, NULL);

  gtk_widget_set_valign (control, GTK_ALIGN_CENTER);
  adw_action_row_add_suffix (row, control);
  return GTK_WIDGET (row);
}

static void
add_group (AdwPreferencesPage *page, const char *title, const char *description, GtkWidget *row)
{
  AdwPreferencesGroup *group =
      g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", title, "description", description, NULL);

  adw_preferences_group_add (group, row);
  adw_preferences_page_add (page, group);
}

static void
show_cache (GtkWidget *button)
{
  g_autoptr (GArray) uses = sl_disk_cache_list ();
  g_autofree char *size = g_format_size (sl_disk_cache_add_up (uses)),
                  *limit = g_format_size (SL_DISK_CACHE_DEFAULT_LIMIT);
  g_autofree char *text = g_strdup_printf (
      g_dngettext (GETTEXT_PACKAGE, "%s of at most %s, for %u trace", "%s of at most %s, for %u traces", uses->len),
      size, limit, uses->len);

  adw_action_row_set_subtitle (ADW_ACTION_ROW (gtk_widget_get_ancestor (button, ADW_TYPE_ACTION_ROW)),
                               uses->len > 0 ? text : _ ("None are kept"));
  gtk_widget_set_sensitive (button, uses->len > 0);
}

static void
clear_cache (GtkWidget *button)
{
  g_autoptr (GError) error = NULL;

  if (sl_disk_cache_clear (&error))
    show_cache (button);
  else
    adw_action_row_set_subtitle (ADW_ACTION_ROW (gtk_widget_get_ancestor (button, ADW_TYPE_ACTION_ROW)),
                                 error->message);
}

static gboolean
get_memory (GValue *mebibytes, GVariant *stored, gpointer settings)
{
  g_value_set_double (mebibytes, (double) sl_settings_get_memory (settings) / MIB);
  return TRUE;
}

AdwPreferencesPage *
sl_preferences_page_new (GSettings *settings)
{
  AdwPreferencesPage *page = ADW_PREFERENCES_PAGE (adw_preferences_page_new ());
  GtkWidget *memory = gtk_spin_button_new_with_range (32, 65536, 32),
            *clear = gtk_button_new_with_mnemonic (_ ("_Clear"));

  g_settings_bind_with_mapping (settings, "memory", memory, "value", G_SETTINGS_BIND_DEFAULT, get_memory, NULL,
                                settings, NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (memory), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Memory for each trace, in MiB"), -1);
  add_group (page, _ ("Memory"),
             _ ("With more memory, more of a trace stays in full detail, and more cores can read it. No figure depends "
                "on it."),
             row_new (_ ("For each trace"), _ ("In MiB, besides the window's own"), memory));
  add_group (page, _ ("Cache"),
             _ ("A trace that has an index opens with all its figures at once. The indexes that were used longest ago "
                "are removed first."),
             row_new (_ ("Indexes"), "", clear));
  g_signal_connect (clear, "clicked", G_CALLBACK (clear_cache), NULL);
  show_cache (clear);
  return page;
}
