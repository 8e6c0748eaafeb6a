#include "widgets/flame/sl-instance-list.h"

#include "session/sl-job.h"
#include "widgets/common/sl-section.h"
#include "widgets/common/sl-widget-utils.h"

#include <glib/gi18n-lib.h>

struct _SlInstanceList
{
  GtkPopover parent_instance;

  SlSession *session;
  SlJob job;
  SlSpanList *instances;
  GtkWidget *title;
  GtkListBox *list;
};

G_DEFINE_FINAL_TYPE (SlInstanceList, sl_instance_list, GTK_TYPE_POPOVER)

typedef struct
{
  SlStore *store;
  SlStackQuery query;
  const char *function;
  SlSpanList *instances;
} Search;

static void
search_free (gpointer data)
{
  Search *search = data;

  g_clear_pointer (&search->instances, sl_span_list_free);
  sl_store_unref (search->store);
  g_free (search);
}

static gboolean
run_search (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Search *search = data;

  return (search->instances = sl_instances_find (search->store, &search->query, search->function, cancellable, error))
         != NULL;
}

static GtkWidget *
row_new (const SlListedSpan *instance)
{
  g_autofree char *title = g_strdup_printf (
      instance->flags & SL_SPAN_NO_END ? _ ("%s (never ended: at least so long)") : "%s", instance->track);

  return sl_listed_span_new (instance->place.start, instance->place.end, title);
}

static void
on_found (gpointer owner, gpointer data, const GError *error)
{
  SlInstanceList *self = owner;
  const SlSpanList *found = self->instances = g_steal_pointer (&((Search *) data)->instances);
  g_autofree char *title = found == NULL ? g_strdup (error->message)
                           : found->count > found->longest.len
                               ? g_strdup_printf (_ ("The longest %u of %s spans"), found->longest.len,
                                                  sl_humanize_count (found->count).text)
                               : g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%u span",
                                                               "%u spans, the longest first", found->longest.len),
                                                  found->longest.len);

  sl_label_set (self->title, title);
  for (guint i = 0; found != NULL && i < found->longest.len; i++)
    gtk_list_box_append (self->list, row_new (&found->longest.at[i]));
  if (found != NULL && found->longest.len > 0)
    gtk_widget_grab_focus (GTK_WIDGET (gtk_list_box_get_row_at_index (self->list, 0)));
}

void
sl_instance_list_find (SlInstanceList *self, const SlStackQuery *query, const char *function)
{
  Search search = { sl_store_ref (sl_session_get_store (self->session)), *query, function, NULL };

  sl_list_box_empty (self->list);
  g_clear_pointer (&self->instances, sl_span_list_free);
  sl_label_set (self->title, _ ("Looking…"));
  sl_job_start (&self->job, run_search, on_found, self, g_memdup2 (&search, sizeof search), search_free);
}

static void
on_activated (SlInstanceList *self, GtkListBoxRow *row)
{
  gtk_popover_popdown (GTK_POPOVER (self));
  sl_selection_show (self->session->selection, &self->instances->longest.at[gtk_list_box_row_get_index (row)].place);
}

static void
on_closed (SlInstanceList *self)
{
  sl_job_cancel (&self->job);
}

GtkWidget *
sl_instance_list_new (SlSession *session)
{
  SlInstanceList *self = g_object_new (SL_TYPE_INSTANCE_LIST, "has-arrow", FALSE, "halign", GTK_ALIGN_END, NULL);
  GtkBox *box = sl_vbox_new (6, "longest");

  self->session = session;
  self->title = sl_cell_label_new ("section-title", PANGO_ELLIPSIZE_END);
  self->list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
  /* Its size must not change: GTK closes a popover that outgrows its surface. */
  g_object_set (self->title, "width-chars", 64, "max-width-chars", 64, "margin-start", 8, NULL);
  sl_box_add (box, self->title,
              g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_EXTERNAL, "min-content-height",
                            210, "child",
                            g_object_new (GTK_TYPE_VIEWPORT, "scroll-to-focus", TRUE, "child", self->list, NULL), NULL),
              NULL);
  gtk_popover_set_child (GTK_POPOVER (self), GTK_WIDGET (box));
  g_signal_connect_object (self->list, "row-activated", G_CALLBACK (on_activated), self, G_CONNECT_SWAPPED);
  g_signal_connect (self, "closed", G_CALLBACK (on_closed), NULL);
  return GTK_WIDGET (self);
}

static void
sl_instance_list_dispose (GObject *object)
{
  SlInstanceList *self = SL_INSTANCE_LIST (object);

  sl_job_cancel (&self->job);
  g_clear_pointer (&self->instances, sl_span_list_free);

  G_OBJECT_CLASS (sl_instance_list_parent_class)->dispose (object);
}

static void
sl_instance_list_class_init (SlInstanceListClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = sl_instance_list_dispose;
}

static void
sl_instance_list_init (SlInstanceList *self)
{
}
