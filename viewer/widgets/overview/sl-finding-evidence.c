#include "widgets/overview/sl-finding-evidence.h"

#include <glib/gi18n-lib.h>

#include "widgets/common/sl-panel.h"
#include "widgets/common/sl-section.h"
#include "widgets/common/sl-widget-utils.h"
#include "widgets/source/sl-frame-list.h"

#define MOST_FRAMES 6
#define N_SOURCE_LINES 7
#define SOURCE_WIDTH 496

static GtkWidget *
stack_new (const SlFindingStack *stack, SlSourceView *source, gboolean is_culprit)
{
  guint first = stack->marked >= MOST_FRAMES - 1 ? stack->marked - (MOST_FRAMES - 3) : 0;
  guint n_left = stack->frames->len - MIN (stack->frames->len - first, MOST_FRAMES);
  GtkWidget *swatch = sl_swatch_new (), *remark = sl_cell_label_new ("secondary", PANGO_ELLIPSIZE_END);
  GtkWidget *list = sl_frame_list_new (stack->frames, first, MOST_FRAMES, source);
  g_autofree char *more =
      g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "and %u more frame", "and %u more frames", n_left), n_left);

  sl_swatch_set_state (swatch, stack->state);
  sl_label_set (remark, stack->remark != NULL ? stack->remark : "");
  if (is_culprit)
    sl_frame_list_choose (list, stack->marked);
  if (n_left > 0)
    gtk_box_append (GTK_BOX (list), sl_label_new (more, "secondary stack-frame"));
  gtk_widget_add_css_class (list, "frames");
  g_object_set (list, "vexpand", TRUE, "overflow", GTK_OVERFLOW_HIDDEN, NULL);
  return sl_box_add (
      sl_vbox_new (0, NULL),
      sl_box_add (sl_hbox_new (8, "frames-title"), swatch, sl_label_new (stack->title, "section-title"), remark, NULL),
      list, NULL);
}

static void
arrange (GtkWidget *columns, gboolean is_narrow)
{
  gtk_orientable_set_orientation (GTK_ORIENTABLE (columns),
                                  is_narrow ? GTK_ORIENTATION_VERTICAL : GTK_ORIENTATION_HORIZONTAL);
}

GtkWidget *
sl_finding_evidence_new (const SlFinding *finding)
{
  const SlFrame *culprit = sl_finding_get_frame (finding);
  SlSourceView *source =
      culprit != NULL && culprit->file != NULL && culprit->line != 0 ? sl_source_view_new (N_SOURCE_LINES) : NULL;
  GtkWidget *self = sl_vbox_new (8, "evidence"), *stacks = sl_hbox_new (12, NULL);
  GtkWidget *columns = sl_box_add (sl_hbox_new (12, NULL), stacks, source, NULL);

  g_object_set (stacks, "homogeneous", TRUE, "hexpand", TRUE, "vexpand", FALSE, NULL);
  if (source != NULL)
    gtk_widget_set_size_request (GTK_WIDGET (source), SOURCE_WIDTH, -1);
  for (guint i = 0; i < finding->stacks.len; i++)
    gtk_box_append (GTK_BOX (stacks), stack_new (&finding->stacks.at[i], source, i + 1 == finding->stacks.len));
  gtk_widget_set_visible (columns, finding->stacks.len > 0);
  sl_follow_width (columns, arrange);
  return sl_box_add (
      self, columns,
      finding->caption != NULL ? sl_wrapped (sl_text_new (finding->caption, "secondary caption-text")) : NULL, NULL);
}
