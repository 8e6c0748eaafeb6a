#include "desktop/sl-boot-rows.h"

#include <glib/gi18n.h>

#include "io/sl-system-boot.h"

#define MOST_EARLIER_BOOTS 20

static GtkWidget *
row_new (const char *title, const char *subtitle, const char *path)
{
  AdwActionRow *row =
      g_object_new (ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle, "activatable", TRUE, "action-target",
                    g_variant_new_bytestring (path), "action-name", "win.open-path", NULL);

  adw_action_row_add_suffix (row, gtk_image_new_from_icon_name ("go-next-symbolic"));
  return GTK_WIDGET (row);
}

static void
list_boots (GTask *task, gpointer source, gpointer unused, GCancellable *cancellable)
{
  g_task_return_pointer (task, sl_system_boot_list_earlier (cancellable, NULL), (GDestroyNotify) g_array_unref);
}

static void
on_listed (GObject *expander, GAsyncResult *result, gpointer unused)
{
  g_autoptr (GArray) boots = g_task_propagate_pointer (G_TASK (result), NULL);

  if (boots == NULL || boots->len == 0)
    adw_expander_row_set_subtitle (ADW_EXPANDER_ROW (expander), _ ("The journal has none that you may read"));
  for (guint i = 0; boots != NULL && i < MIN (boots->len, MOST_EARLIER_BOOTS); i++)
    {
      const SlEarlierBoot *boot = &g_array_index (boots, SlEarlierBoot, i);
      g_autofree char *path = g_strdup_printf (SL_SYSTEM_BOOT_PREFIX "%d", boot->number);

      adw_expander_row_add_row (ADW_EXPANDER_ROW (expander), row_new (boot->began, "", path));
    }
}

/* No program is run until the user asks. */
static void
on_expanded (AdwExpanderRow *expander)
{
  g_autoptr (GTask) task = g_task_new (expander, NULL, on_listed, NULL);

  g_signal_handlers_disconnect_by_func (expander, on_expanded, NULL);
  g_task_run_in_thread (task, list_boots);
}

GtkWidget *
sl_boot_rows_new (void)
{
  AdwPreferencesGroup *group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, NULL);
  GtkWidget *earlier =
      g_object_new (ADW_TYPE_EXPANDER_ROW, "title", _ ("Earlier Boots"), "subtitle", _ ("From the journal"), NULL);

  g_signal_connect (earlier, "notify::expanded", G_CALLBACK (on_expanded), NULL);
  adw_preferences_group_add (
      group, row_new (_ ("This Computer's Boot"), _ ("From the firmware to the default target"), SL_PRESENT_BOOT));
  adw_preferences_group_add (group, earlier);
  return GTK_WIDGET (group);
}
