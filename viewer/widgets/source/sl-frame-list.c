#include "widgets/source/sl-frame-list.h"

#include "analysis/findings/sl-overview-text.h"
#include "model/sl-function.h"
#include "widgets/common/sl-panel.h"
#include "widgets/common/sl-section.h"
#include "widgets/common/sl-widget-utils.h"

#define N_SOURCE_LINES 7

#define SL_TYPE_FRAME_LIST (sl_frame_list_get_type ())
G_DECLARE_FINAL_TYPE (SlFrameList, sl_frame_list, SL, FRAME_LIST, GtkBox)

typedef struct
{
  SlFrame frame;
  GtkWidget *widget;
} Line;

struct _SlFrameList
{
  GtkBox parent_instance;
  GStringChunk *texts;
  SL_VEC (Line) lines;
  guint first;
  SlSourceView *source;
};

G_DEFINE_FINAL_TYPE (SlFrameList, sl_frame_list, GTK_TYPE_BOX)

void
sl_frame_list_mark (GtkWidget *widget, guint index)
{
  SlFrameList *self = SL_FRAME_LIST (widget);

  for (guint i = 0; i < self->lines.len; i++)
    sl_widget_set_class (self->lines.at[i].widget, "marked", self->first + i == index);
}

void
sl_frame_list_choose (GtkWidget *widget, guint index)
{
  SlFrameList *self = SL_FRAME_LIST (widget);
  const Line *line = index - self->first < self->lines.len ? &self->lines.at[index - self->first] : NULL;

  sl_frame_list_mark (widget, index);
  if (line == NULL || line->frame.file == NULL)
    return;
  if (self->source == NULL)
    gtk_box_append (GTK_BOX (self), GTK_WIDGET (self->source = sl_source_view_new (N_SOURCE_LINES)));
  if (gtk_widget_get_parent (GTK_WIDGET (self->source)) == widget)
    gtk_box_reorder_child_after (GTK_BOX (self), GTK_WIDGET (self->source), line->widget);
  sl_source_view_show (self->source, &line->frame);
}

static void
on_link (SlFrameList *self, GtkWidget *link)
{
  for (guint i = 0; i < self->lines.len; i++)
    if (self->lines.at[i].widget == gtk_widget_get_parent (link))
      sl_frame_list_choose (GTK_WIDGET (self), self->first + i);
}

static void
add_line (SlFrameList *self, const SlFrame *frame)
{
  g_autofree char *place = sl_frame_dup_short_line (frame);
  Line *line = sl_vec_push (&self->lines);

  *line = (Line){ { .function = g_string_chunk_insert (self->texts, frame->function),
                    .file = place != NULL ? g_string_chunk_insert (self->texts, frame->file) : NULL,
                    .line = frame->line },
                  sl_hbox_new (8, "stack-frame") };
  sl_box_add (
      line->widget,
      sl_shortened (sl_text_new (frame->function, sl_function_is_standard (frame->function) ? "secondary" : NULL),
                    PANGO_ELLIPSIZE_START),
      NULL);
  gtk_box_append (GTK_BOX (self), line->widget);
  if (place == NULL)
    return;

  GtkWidget *link = sl_link_button_new (place, G_CALLBACK (on_link), self);
  g_autofree char *file = sl_text_brief (frame->file, SL_BRIEF);

  g_object_set (gtk_button_get_child (GTK_BUTTON (link)), "ellipsize", PANGO_ELLIPSIZE_START, "max-width-chars", 18,
                NULL);
  gtk_widget_set_tooltip_text (link, file);
  gtk_box_append (GTK_BOX (line->widget), link);
}

GtkWidget *
sl_frame_list_new (const GArray *frames, guint first, guint n_frames, SlSourceView *source)
{
  SlFrameList *self = g_object_new (SL_TYPE_FRAME_LIST, "orientation", GTK_ORIENTATION_VERTICAL, NULL);

  self->first = first;
  self->source = source;
  for (guint i = first; i < MIN (frames->len, first + n_frames); i++)
    add_line (self, &g_array_index (frames, SlFrame, i));
  return GTK_WIDGET (self);
}

static void
sl_frame_list_finalize (GObject *object)
{
  g_string_chunk_free (SL_FRAME_LIST (object)->texts);
  sl_vec_clear (&SL_FRAME_LIST (object)->lines);
  G_OBJECT_CLASS (sl_frame_list_parent_class)->finalize (object);
}

static void
sl_frame_list_class_init (SlFrameListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sl_frame_list_finalize;
}

static void
sl_frame_list_init (SlFrameList *self)
{
  self->texts = g_string_chunk_new (1024);
}
