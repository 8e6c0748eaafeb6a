#include "widgets/source/sl-source-text.h"

#include <adwaita.h>
#include <glib/gi18n-lib.h>

#include "widgets/common/sl-chart.h"
#include "widgets/common/sl-widget-utils.h"

/* Laying out a far longer line would stall the window. */
#define MOST_LINE_LENGTH "1000"
#define COST_LENGTH 8

struct _SlSourceText
{
  GtkSourceView parent_instance;
  GtkSourceGutterRendererText *margin;
  int line;               /* that is marked, from 0 */
  double scrolled_height; /* of the text, when it was last scrolled there */
  GHashTable *costs;      /* the margin's texts, by their lines from 0 */
};

G_DEFINE_FINAL_TYPE (SlSourceText, sl_source_text, GTK_SOURCE_TYPE_VIEW)

static GtkTextBuffer *
get_buffer (SlSourceText *self)
{
  return gtk_text_view_get_buffer (GTK_TEXT_VIEW (self));
}

/* The toolkit also breaks a line at a lone CR and at U+2029, and a compiler does not. */
static char *
tidy (const char *text)
{
  g_autoptr (GRegex) unwanted =
      g_regex_new ("(*LF)[\\r\\x{2029}]|(?<=^.{" MOST_LINE_LENGTH "}).+", G_REGEX_MULTILINE, 0, NULL);

  return g_regex_replace_literal (unwanted, text, -1, 0, "", 0, NULL);
}

void
sl_source_text_set (SlSourceText *self, const SlSourceFile *file, guint64 line)
{
  GtkTextBuffer *buffer = get_buffer (self);
  g_autofree char *text = tidy (file->text);
  GtkTextIter from, to;

  g_hash_table_remove_all (self->costs);
  gtk_widget_set_visible (GTK_WIDGET (self->margin), FALSE);
  gtk_source_buffer_set_language (
      GTK_SOURCE_BUFFER (buffer),
      gtk_source_language_manager_guess_language (gtk_source_language_manager_get_default (), file->path, NULL));
  gtk_text_buffer_set_text (buffer, text != NULL ? text : "", -1);
  gtk_text_buffer_get_iter_at_line (buffer, &from, self->line = (int) line - 1);
  to = from;
  gtk_text_iter_forward_line (&to);
  gtk_text_buffer_apply_tag_by_name (buffer, "marked", &from, &to);
  gtk_text_buffer_place_cursor (buffer, &from);
  self->scrolled_height = -1;
  gtk_widget_queue_allocate (GTK_WIDGET (self));
}

static void
append_cost (GString *out, const char *cost)
{
  g_string_append_printf (out, " %*s%s", (int) MAX (COST_LENGTH - g_utf8_strlen (cost, -1), 0), "", cost);
}

void
sl_source_text_add_cost (SlSourceText *self, guint64 line, const char *own, const char *total)
{
  GString *text = g_string_new (NULL);
  int width, least;

  append_cost (text, own);
  append_cost (text, total);
  gtk_source_gutter_renderer_text_measure (self->margin, text->str, &width, NULL);
  gtk_widget_get_size_request (GTK_WIDGET (self->margin), &least, NULL);
  g_object_set (self->margin, "width-request", MAX (width + 8, least), "visible", TRUE, NULL);
  g_hash_table_insert (self->costs, GSIZE_TO_POINTER (line - 1), g_string_free (text, FALSE));
}

static void
fill_margin (SlSourceText *self, GtkSourceGutterLines *lines, guint line)
{
  const char *cost = g_hash_table_lookup (self->costs, GUINT_TO_POINTER (line));

  gtk_source_gutter_renderer_text_set_text (self->margin, cost != NULL ? cost : "", -1);
}

static void
follow_style (SlSourceText *self)
{
  gboolean is_dark = adw_style_manager_get_dark (adw_style_manager_get_default ());

  gtk_source_buffer_set_style_scheme (
      GTK_SOURCE_BUFFER (get_buffer (self)),
      gtk_source_style_scheme_manager_get_scheme (gtk_source_style_scheme_manager_get_default (),
                                                  is_dark ? "Adwaita-dark" : "Adwaita"));
}

GtkWidget *
sl_source_text_new (void)
{
  gtk_source_init ();

  SlSourceText *self =
      g_object_new (SL_TYPE_SOURCE_TEXT, "editable", FALSE, "cursor-visible", FALSE, "monospace", TRUE,
                    "show-line-numbers", TRUE, "tab-width", 4, "left-margin", 6, "accepts-tab", FALSE, NULL);

  self->margin = g_object_new (GTK_SOURCE_TYPE_GUTTER_RENDERER_TEXT, "xalign", 1.0, "xpad", 4, "css-classes",
                               (const char *[]){ "partial", NULL }, NULL);
  gtk_source_gutter_insert (gtk_source_view_get_gutter (GTK_SOURCE_VIEW (self), GTK_TEXT_WINDOW_LEFT),
                            GTK_SOURCE_GUTTER_RENDERER (self->margin), GTK_SOURCE_VIEW_GUTTER_POSITION_LINES - 1);
  g_object_set (get_buffer (self), "highlight-matching-brackets", FALSE, "enable-undo", FALSE, NULL);
  gtk_text_buffer_create_tag (get_buffer (self), "marked", "paragraph-background", "rgba(230,97,0,0.18)", "weight",
                              PANGO_WEIGHT_BOLD, NULL);
  g_signal_connect_object (self->margin, "query-data", G_CALLBACK (fill_margin), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark", G_CALLBACK (follow_style), self,
                           G_CONNECT_SWAPPED);
  follow_style (self);
  sl_name_for_readers (self, _ ("Source"));
  sl_charts_leave_out (GTK_WIDGET (self));
  return GTK_WIDGET (self);
}

/* The text is laid out bit by bit, so the marked line moves until the whole has its height. */
static void
sl_source_text_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  SlSourceText *self = SL_SOURCE_TEXT (widget);
  GtkAdjustment *scroll = gtk_scrollable_get_vadjustment (GTK_SCROLLABLE (self));
  GtkTextIter marked;
  int top, line_height;

  GTK_WIDGET_CLASS (sl_source_text_parent_class)->size_allocate (widget, width, height, baseline);
  if (gtk_adjustment_get_upper (scroll) == self->scrolled_height)
    return;
  self->scrolled_height = gtk_adjustment_get_upper (scroll);
  gtk_text_buffer_get_iter_at_line (get_buffer (self), &marked, self->line);
  gtk_text_view_get_line_yrange (GTK_TEXT_VIEW (self), &marked, &top, &line_height);
  gtk_adjustment_set_value (scroll, top - (line_height > 0 ? height / line_height / 2 * line_height : 0));
}

static void
sl_source_text_finalize (GObject *object)
{
  g_hash_table_unref (SL_SOURCE_TEXT (object)->costs);
  G_OBJECT_CLASS (sl_source_text_parent_class)->finalize (object);
}

static void
sl_source_text_class_init (SlSourceTextClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = sl_source_text_finalize;
  GTK_WIDGET_CLASS (klass)->size_allocate = sl_source_text_size_allocate;
}

static void
sl_source_text_init (SlSourceText *self)
{
  self->costs = g_hash_table_new_full (NULL, NULL, NULL, g_free);
}
