#include "widgets/workloads/sl-profile-workloads.h"

#include "analysis/query/sl-pattern.h"
#include "analysis/stacks/sl-stack-notes.h"
#include "widgets/common/sl-key-filter.h"
#include "widgets/common/sl-panel.h"
#include "widgets/common/sl-widget-utils.h"
#include "widgets/flame/sl-rate-bar.h"
#include "widgets/flame/sl-stack-loader.h"
#include "widgets/table/sl-top-table.h"

#include <glib/gi18n-lib.h>

struct _SlProfileWorkloads
{
  GtkBox parent_instance;

  SlSession *session;
  SlStackLoader *loader;
  GtkWidget *remark;
  GtkSearchEntry *filter;
  SlTopTable *table;
};

G_DEFINE_FINAL_TYPE (SlProfileWorkloads, sl_profile_workloads, GTK_TYPE_BOX)

static const char *
get_split (SlProfileWorkloads *self)
{
  const char *split = sl_view_state_peek (self->session->view)->flame.split;

  return split != NULL ? split : "workload";
}

static GArray *
list_rows (SlProfileWorkloads *self, const SlStacks *stacks)
{
  g_autoptr (GRegex) pattern = sl_pattern_for_key (gtk_editable_get_text (GTK_EDITABLE (self->filter)));
  g_autoptr (GArray) all = sl_top_groups (stacks);
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (SlTopRow));

  for (guint i = 0; i < all->len; i++)
    if (g_regex_match (pattern, g_array_index (all, SlTopRow, i).key, 0, NULL))
      g_array_append_val (rows, g_array_index (all, SlTopRow, i));
  return rows;
}

static char *
describe (SlProfileWorkloads *self, const SlStacks *stacks, const GArray *rows)
{
  if (stacks == NULL)
    return g_strdup (sl_loader_describe (self->loader));
  if (stacks->weights.len > 0 && sl_string_pool_count (stacks->groups) == 1)
    return g_strdup (_ (sl_store_get_format (sl_session_get_store (self->session))->texts.label_hint));
  if (stacks->weights.len > 0 && rows->len == 0)
    return g_strdup (_ ("No row matches the filter. Press Escape in it to see them all."));
  if (rows->len > SL_MAX_TOP_ROWS)
    return g_strdup_printf (_ ("These are the %s greatest rows, out of %s. Use the filter to find any other."),
                            sl_humanize_count (SL_MAX_TOP_ROWS).text, sl_humanize_count (rows->len).text);
  return sl_stacks_describe (stacks);
}

static void
update (SlProfileWorkloads *self)
{
  SlStacks *stacks = sl_stack_loader_get (self->loader);
  g_autoptr (GArray) rows = stacks != NULL ? list_rows (self, stacks) : NULL;
  g_autofree char *remark = describe (self, stacks, rows),
                  *selected = g_strdup (sl_table_view_get_selected_key (SL_TABLE_VIEW (self->table)));
  const char *colon = strchr (get_split (self), ':');
  g_autofree char *title = sl_text_printable (colon != NULL                                   ? colon + 1
                                              : stacks != NULL && stacks->group_label != NULL ? stacks->group_label
                                                                                              : _ ("Workload"));

  sl_label_set (self->remark, remark);
  sl_top_table_set_rows (self->table, stacks, rows, title);
  sl_table_view_select_key (SL_TABLE_VIEW (self->table), selected);
  if (sl_table_view_get_selected_key (SL_TABLE_VIEW (self->table)) == NULL && rows != NULL && rows->len > 0)
    sl_table_view_select_key (SL_TABLE_VIEW (self->table), g_array_index (rows, SlTopRow, 0).key);
  if (gtk_widget_get_focus_child (GTK_WIDGET (self->table)) != NULL)
    gtk_widget_grab_focus (GTK_WIDGET (self->table));
}

static void
show_flame (SlProfileWorkloads *self)
{
  SlFlameChoice flame = sl_view_state_peek (self->session->view)->flame;

  flame.split = get_split (self);
  flame.mode = flame.mode == SL_FLAME_CALLERS ? SL_FLAME_HEAVIEST : flame.mode;
  flame.focus = sl_table_view_get_selected_key (SL_TABLE_VIEW (self->table));
  flame.function = NULL;
  sl_view_state_show_flame (self->session->view, flame);
}

GtkWidget *
sl_profile_workloads_new (SlSession *session)
{
  SlProfileWorkloads *self = g_object_new (SL_TYPE_PROFILE_WORKLOADS, "orientation", GTK_ORIENTATION_VERTICAL,
                                           "spacing", 8, "css-classes", (const char *[]){ "workloads", NULL }, NULL);
  self->session = sl_hold (self, session);
  self->loader = sl_stack_loader_new (session, SL_PAGE_WORKLOADS);

  self->filter = g_object_new (GTK_TYPE_SEARCH_ENTRY, "placeholder-text", _ ("Filter, or paste an ID"), "valign",
                               GTK_ALIGN_CENTER, NULL);
  self->table = g_object_new (SL_TYPE_TOP_TABLE, "vexpand", TRUE, NULL);
  sl_name_for_readers (self->table, _ ("Workloads"));
  SlPanel panel = sl_panel_new (_ ("Workloads"), GTK_WIDGET (self->table));

  self->remark = panel.remark;
  sl_box_add (panel.controls, self->filter, sl_button_new (_ ("Show Flame Graph"), G_CALLBACK (show_flame), self),
              NULL);
  sl_box_add (self, sl_rate_bar_new (session), panel.widget, NULL);
  sl_key_filter_setup (self->filter, GTK_WIDGET (self), GTK_WIDGET (self->table));
  g_signal_connect_object (self->loader, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->loader, "progressed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->filter, "search-changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->table, "activated", G_CALLBACK (show_flame), self, G_CONNECT_SWAPPED);

  update (self);
  return GTK_WIDGET (self);
}

static gboolean
sl_profile_workloads_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (SL_PROFILE_WORKLOADS (widget)->table));
}

static void
sl_profile_workloads_dispose (GObject *object)
{
  g_clear_object (&SL_PROFILE_WORKLOADS (object)->loader);
  G_OBJECT_CLASS (sl_profile_workloads_parent_class)->dispose (object);
}

static void
sl_profile_workloads_class_init (SlProfileWorkloadsClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = sl_profile_workloads_dispose;
  GTK_WIDGET_CLASS (klass)->grab_focus = sl_profile_workloads_grab_focus;
}

static void
sl_profile_workloads_init (SlProfileWorkloads *self)
{
}
