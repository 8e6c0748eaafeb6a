#include "widgets/timeline/sl-mark-list.h"

#include <glib/gi18n-lib.h>

#include "text/sl-humanize.h"
#include "widgets/common/sl-section.h"
#include "widgets/common/sl-widget-utils.h"

/* A row's name is its mark's ID. */
struct _SlMarkList
{
  GtkPopover parent_instance;
  SlSession *session;
  GtkBox *rows;
  GtkWidget *remark;
  GtkWidget *edited; /* the note that has changes not yet kept, or NULL */
};

G_DEFINE_FINAL_TYPE (SlMarkList, sl_mark_list, GTK_TYPE_POPOVER)

static char *
dup_id (GtkWidget *cell)
{
  return g_strdup (gtk_widget_get_name (gtk_widget_get_parent (cell)));
}

static GtkWidget *
note_of (GtkWidget *row)
{
  return gtk_widget_get_next_sibling (gtk_widget_get_first_child (row));
}

static GtkWidget *
find_row (SlMarkList *self, const char *id)
{
  GtkWidget *row = gtk_widget_get_first_child (GTK_WIDGET (self->rows));

  while (row != NULL && !g_str_equal (gtk_widget_get_name (row), id))
    row = gtk_widget_get_next_sibling (row);
  return row;
}

static void
keep_note (SlMarkList *self)
{
  GtkWidget *note = g_steal_pointer (&self->edited);
  g_autofree char *id = note != NULL ? dup_id (note) : NULL;

  if (note != NULL)
    sl_marks_set_note (self->session->marks, id, gtk_editable_get_text (GTK_EDITABLE (note)));
}

static void
on_typed (SlMarkList *self, GtkWidget *note)
{
  GtkWidget *earlier = self->edited;

  if (earlier != note)
    keep_note (self);
  self->edited = note;
}

static void
on_chosen (SlMarkList *self, GtkWidget *button)
{
  g_autofree char *id = dup_id (button);

  gtk_popover_popdown (GTK_POPOVER (self));
  sl_marks_show (self->session->marks, id);
}

static void
on_removed (SlMarkList *self, GtkWidget *button)
{
  g_autofree char *id = dup_id (button);

  keep_note (self);
  sl_marks_remove (self->session->marks, id);
}

static GtkWidget *
row_new (SlMarkList *self, const SlBookmark *mark)
{
  GtkBox *row = g_object_new (GTK_TYPE_BOX, "name", mark->id, "spacing", 6, NULL);
  g_autofree char *title =
      g_strjoin (" · ", sl_humanize_instant (mark->time.from, 1000000).text,
                 mark->name[0] != '\0'             ? mark->name
                 : mark->time.from < mark->time.to ? sl_humanize_duration (mark->time.to - mark->time.from).text
                                                   : NULL,
                 NULL);
  GtkWidget *label = sl_shortened (sl_label_new (title, "numeric"), PANGO_ELLIPSIZE_END);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "child", label, "has-frame", FALSE, "width-request", 210,
                                    "hexpand", FALSE, "tooltip-text", _ ("Go to This Mark"), NULL);
  GtkWidget *note =
      g_object_new (GTK_TYPE_ENTRY, "text", mark->note, "placeholder-text", _ ("Note"), "hexpand", TRUE, NULL);
  GtkWidget *remove = sl_icon_button_new (GTK_TYPE_BUTTON, "user-trash-symbolic", _ ("Remove Mark"));

  sl_name_for_readers (note, _ ("Note"));
  sl_box_add (row, button, note, remove, NULL);
  g_signal_connect_swapped (button, "clicked", G_CALLBACK (on_chosen), self);
  g_signal_connect_swapped (note, "changed", G_CALLBACK (on_typed), self);
  g_signal_connect_swapped (note, "activate", G_CALLBACK (gtk_popover_popdown), self);
  g_signal_connect_swapped (remove, "clicked", G_CALLBACK (on_removed), self);
  return GTK_WIDGET (row);
}

static void
follow_note (SlMarkList *self, GtkWidget *note, const char *text)
{
  if (note == self->edited || gtk_widget_get_focus_child (note) != NULL)
    return;
  g_signal_handlers_block_by_func (note, on_typed, self);
  gtk_editable_set_text (GTK_EDITABLE (note), text);
  g_signal_handlers_unblock_by_func (note, on_typed, self);
}

/* Rows that stay are kept, and with them the focus and what is being typed. */
static void
update (SlMarkList *self)
{
  const SlBookmarks *pages = sl_marks_peek (self->session->marks);
  const char *fault = sl_marks_get_fault (self->session->marks);
  GtkWidget *box = GTK_WIDGET (self->rows), *last = NULL;

  SL_VEC_FOREACH (mark, &pages->marks)
    {
      GtkWidget *row = find_row (self, mark->id);

      if (row != NULL)
        follow_note (self, note_of (row), mark->note);
      else
        gtk_box_append (self->rows, row = row_new (self, mark));
      gtk_box_reorder_child_after (self->rows, row, last);
      last = row;
    }
  for (GtkWidget *gone; (gone = gtk_widget_get_last_child (box)) != last; gtk_box_remove (self->rows, gone))
    if (self->edited == note_of (gone))
      self->edited = NULL;

  sl_label_set (self->remark, fault != NULL ? fault
                                            : _ ("M marks the selected span, or else the range. Marks come back when "
                                                 "this trace is opened again, under any name."));
  gtk_widget_set_css_classes (self->remark, (const char *[]){ fault != NULL ? "partial" : "secondary", NULL });
}

void
sl_mark_list_edit (SlMarkList *self, const char *id)
{
  GtkWidget *row = find_row (self, id);

  if (row != NULL)
    gtk_widget_grab_focus (note_of (row));
}

GtkWidget *
sl_mark_list_new (SlSession *session)
{
  SlMarkList *self = g_object_new (SL_TYPE_MARK_LIST, "halign", GTK_ALIGN_START, "has-arrow", FALSE, NULL);
  GtkBox *box = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 6, "width-request", 520,
                              "css-classes", (const char *[]){ "longest", "marks", NULL }, NULL);

  self->session = sl_hold (self, session);
  self->rows = sl_vbox_new (4, NULL);
  self->remark = sl_wrapped (sl_label_new ("", NULL));
  gtk_label_set_max_width_chars (GTK_LABEL (self->remark), 50);
  sl_box_add (box, sl_scroller_new (GTK_WIDGET (self->rows), 170), self->remark, NULL);
  gtk_popover_set_child (GTK_POPOVER (self), GTK_WIDGET (box));
  g_signal_connect (self, "unmap", G_CALLBACK (keep_note), NULL);
  g_signal_connect_object (session->marks, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  update (self);
  return GTK_WIDGET (self);
}

static void
sl_mark_list_dispose (GObject *object)
{
  SL_MARK_LIST (object)->edited = NULL;

  G_OBJECT_CLASS (sl_mark_list_parent_class)->dispose (object);
}

static void
sl_mark_list_class_init (SlMarkListClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = sl_mark_list_dispose;
}

static void
sl_mark_list_init (SlMarkList *self)
{
}
