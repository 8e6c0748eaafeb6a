#include "widgets/source/sl-source-view.h"

#include <glib/gi18n-lib.h>

#include "analysis/findings/sl-overview-text.h"
#include "session/sl-job.h"
#include "session/sl-object-utils.h"
#include "session/sl-settings.h"
#include "session/sl-source-file.h"
#include "widgets/common/sl-chart.h"
#include "widgets/common/sl-panel.h"
#include "widgets/common/sl-section.h"
#include "widgets/common/sl-widget-utils.h"
#include "widgets/source/sl-source-text.h"

#define LINE_HEIGHT 19

struct _SlSourceView
{
  GtkBox parent_instance;
  SlJob reading;
  char *function, *file;
  guint64 line;
  char *path;       /* of the file that is shown, or NULL */
  SlStacks *stacks; /* of the costs, or NULL */

  GtkWidget *name, *open_button, *scroller, *absence, *reason;
  GtkWidget *text; /* made when it is first needed */
};

G_DEFINE_FINAL_TYPE (SlSourceView, sl_source_view, GTK_TYPE_BOX)

typedef struct
{
  SlFrame frame; /* with texts of its own */
  GStrv folders;
  SlSourceFile found;
} Reading;

static void
reading_free (gpointer data)
{
  Reading *self = data;

  g_free (self->frame.function);
  g_free (self->frame.file);
  g_strfreev (self->folders);
  sl_source_file_clear (&self->found);
  g_free (self);
}

static gboolean
run_reading (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Reading *self = data;

  return sl_source_file_find (&self->found, &self->frame, (const char *const *) self->folders, error);
}

/* Splits "FILE:LINE", and returns the file. */
static char *
parse_place (const char *place, guint64 *line)
{
  const char *colon = strrchr (place, ':');

  *line = g_ascii_strtoull (colon + 1, NULL, 10);
  return g_strndup (place, (gsize) (colon - place));
}

static void
show_costs (SlSourceView *self)
{
  g_autoptr (GArray) rows = sl_top_lines_of (self->stacks, self->function);

  for (guint i = 0; i < rows->len; i++)
    {
      const SlTopRow *row = &g_array_index (rows, SlTopRow, i);
      guint64 line;
      g_autofree char *file = parse_place (row->key, &line);

      if (g_str_equal (file, self->file))
        sl_source_text_add_cost (SL_SOURCE_TEXT (self->text), line,
                                 row->self.value != 0 ? sl_value_format (self->stacks->value, row->self.value).text
                                                      : "–",
                                 sl_value_format (self->stacks->value, row->total.value).text);
    }
}

static void
on_read (gpointer owner, gpointer data, const GError *error)
{
  SlSourceView *self = owner;
  const SlSourceFile *found = &((const Reading *) data)->found;

  sl_set_string (&self->path, found->path);
  gtk_widget_set_visible (self->scroller, error == NULL);
  gtk_widget_set_visible (self->open_button, error == NULL);
  gtk_widget_set_visible (self->absence, error != NULL);
  gtk_widget_set_tooltip_text (self->name, NULL);
  if (error != NULL)
    {
      sl_label_set (self->reason, error->message);
      return;
    }
  if (self->text == NULL)
    gtk_scrolled_window_set_child (GTK_SCROLLED_WINDOW (self->scroller), self->text = sl_source_text_new ());

  g_autofree char *path = g_filename_display_name (found->path);

  gtk_widget_set_tooltip_text (self->name, path);
  sl_source_text_set (SL_SOURCE_TEXT (self->text), found, self->line);
  if (self->stacks != NULL)
    show_costs (self);
}

static void
read_file (SlSourceView *self)
{
  if (self->file == NULL)
    return;

  Reading reading = { { .function = g_strdup (self->function), .file = g_strdup (self->file), .line = self->line },
                      sl_settings_dup_source_folders (sl_settings_get_default ()) };

  sl_job_start (&self->reading, run_reading, on_read, self, g_memdup2 (&reading, sizeof reading), reading_free);
}

static void
show_frame (SlSourceView *self, const SlFrame *frame, SlStacks *stacks)
{
  g_autofree char *line = sl_frame_dup_short_line (frame);
  g_autofree char *name = g_strjoin (" · ", line, stacks != NULL ? _ ("self and total") : NULL, NULL);
  g_autoptr (SlStacks) old = self->stacks;

  self->stacks = stacks != NULL ? sl_stacks_ref (stacks) : NULL;
  sl_set_string (&self->function, frame->function);
  sl_set_string (&self->file, frame->file);
  self->line = frame->line;
  sl_label_set (self->name, name);
  read_file (self);
}

void
sl_source_view_show (SlSourceView *self, const SlFrame *frame)
{
  show_frame (self, frame, NULL);
}

gboolean
sl_source_view_show_costs (SlSourceView *self, SlStacks *stacks, const char *function)
{
  if (stacks == self->stacks && g_str_equal (function, self->function))
    return TRUE;

  g_autoptr (GArray) rows = sl_top_lines_of (stacks, function);
  const SlTopRow *heaviest = NULL;
  SlFrame frame = { .function = (char *) function };

  for (guint i = 0; i < rows->len; i++)
    if (heaviest == NULL || ABS (g_array_index (rows, SlTopRow, i).total.value) > ABS (heaviest->total.value))
      heaviest = &g_array_index (rows, SlTopRow, i);
  if (heaviest == NULL)
    return FALSE;

  g_autofree char *file = parse_place (heaviest->key, &frame.line);

  frame.file = file;
  show_frame (self, &frame, stacks);
  return TRUE;
}

/* Always as plain text. The program for the file's own type might run it. */
static void
open_in_editor (SlSourceView *self)
{
  g_autoptr (GAppInfo) editor = g_app_info_get_default_for_type ("text/plain", FALSE);
  g_autoptr (GdkAppLaunchContext) context =
      gdk_display_get_app_launch_context (gtk_widget_get_display (GTK_WIDGET (self)));
  g_autoptr (GFile) file = g_file_new_for_path (self->path);
  g_autoptr (GError) error = NULL;

  if (editor == NULL || !g_app_info_launch (editor, &(GList){ file }, G_APP_LAUNCH_CONTEXT (context), &error))
    gtk_widget_activate_action (GTK_WIDGET (self), "win.say", "s",
                                error != NULL ? error->message : _ ("No text editor is installed."));
}

SlSourceView *
sl_source_view_new (int n_lines)
{
  SlSourceView *self = g_object_new (SL_TYPE_SOURCE_VIEW, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
  GtkWidget *locate = g_object_new (GTK_TYPE_BUTTON, "label", _ ("Locate the Project…"), "action-name",
                                    "win.locate-source", "halign", GTK_ALIGN_CENTER, NULL);
  GtkWidget *frame = sl_vbox_new (0, "frames");

  self->name = sl_cell_label_new ("secondary", PANGO_ELLIPSIZE_MIDDLE);
  self->open_button = sl_link_button_new (_ ("Open in Editor"), G_CALLBACK (open_in_editor), self);
  self->scroller = g_object_new (GTK_TYPE_SCROLLED_WINDOW, "vexpand", TRUE, NULL);
  self->reason = sl_label_new ("", "secondary");
  self->absence = sl_box_add (sl_vbox_new (8, "absence"), self->reason, locate, NULL);
  g_object_set (self->reason, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "lines", 3, "ellipsize",
                PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 1, "xalign", 0.5, "justify", GTK_JUSTIFY_CENTER, NULL);
  g_object_set (self->absence, "visible", FALSE, "vexpand", TRUE, "valign", GTK_ALIGN_CENTER, NULL);
  g_object_set (frame, "overflow", GTK_OVERFLOW_HIDDEN, "height-request",
                (int) (n_lines * LINE_HEIGHT * sl_measure_font_zoom (frame)), NULL);
  g_object_set (self, "hexpand", FALSE, "vexpand", FALSE, NULL);
  gtk_widget_set_visible (self->open_button, FALSE);
  sl_box_add (self,
              sl_box_add (sl_hbox_new (8, "frames-title"), sl_label_new (_ ("Source"), "section-title"), self->name,
                          self->open_button, NULL),
              sl_box_add (frame, self->scroller, self->absence, NULL), NULL);
  if (sl_settings_get_default () != NULL)
    g_signal_connect_object (sl_settings_get_default (), "changed::source-folders", G_CALLBACK (read_file), self,
                             G_CONNECT_SWAPPED);
  return self;
}

static void
sl_source_view_dispose (GObject *object)
{
  SlSourceView *self = SL_SOURCE_VIEW (object);

  sl_job_cancel (&self->reading);
  g_clear_pointer (&self->function, g_free);
  g_clear_pointer (&self->file, g_free);
  g_clear_pointer (&self->path, g_free);
  g_clear_pointer (&self->stacks, sl_stacks_unref);
  G_OBJECT_CLASS (sl_source_view_parent_class)->dispose (object);
}

static void
sl_source_view_class_init (SlSourceViewClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = sl_source_view_dispose;
}

static void
sl_source_view_init (SlSourceView *self)
{
}
