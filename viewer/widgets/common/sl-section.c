#include "widgets/common/sl-section.h"

#include <glib/gi18n-lib.h>

#include "text/sl-humanize.h"
#include "widgets/common/sl-widget-utils.h"

#define MOST_CHARACTERS 2000
/* Values after names of up to so many characters line up. */
#define LEAST_NAME_WIDTH 10

static void
take_focus (GtkWidget *label)
{
  gtk_widget_set_focusable (label, TRUE);
}

/* Tab passes it by, until it is clicked; then Ctrl+C must reach it. */
GtkWidget *
sl_text_new (const char *text, const char *classes)
{
  GtkWidget *label = sl_label_new (text, classes);
  GtkEventController *click = g_object_new (GTK_TYPE_GESTURE_CLICK, "propagation-phase", GTK_PHASE_CAPTURE, NULL);

  g_object_set (label, "selectable", TRUE, "focusable", FALSE, NULL);
  g_signal_connect_swapped (click, "pressed", G_CALLBACK (take_focus), label);
  gtk_widget_add_controller (label, click);
  return label;
}

GtkWidget *
sl_wrapped (GtkWidget *label)
{
  g_object_set (label, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "hexpand", TRUE, NULL);
  return label;
}

GtkWidget *
sl_shortened (GtkWidget *label, PangoEllipsizeMode where)
{
  g_autofree char *brief = sl_text_brief (gtk_label_get_text (GTK_LABEL (label)), SL_BRIEF);

  g_object_set (label, "ellipsize", where, "hexpand", TRUE, "tooltip-text", brief, NULL);
  return label;
}

GtkWidget *
sl_at_right (GtkWidget *label)
{
  gtk_label_set_xalign (GTK_LABEL (label), 1);
  return label;
}

GtkWidget *
sl_duration_new (gint64 ns)
{
  GtkWidget *label = sl_duration_label_new ();

  sl_figure_label_set (label, ns >= 0 ? sl_humanize_duration (ns).text : "–");
  return label;
}

GtkWidget *
sl_pair_new (GtkWidget *first, GtkWidget *second)
{
  return sl_box_add (sl_hbox_new (8, NULL), first, second, NULL);
}

void
sl_section_add_line (SlSection *section, GtkWidget *first, GtkWidget *second, GtkWidget *third)
{
  gtk_grid_attach (section->grid, first, 0, section->n_lines, second != NULL ? 1 : third != NULL ? 2 : 3, 1);
  if (second != NULL)
    gtk_grid_attach (section->grid, second, 1, section->n_lines, 1, 1);
  if (third != NULL)
    gtk_grid_attach (section->grid, third, 2, section->n_lines, 1, 1);
  section->n_lines++;
}

SlSection
sl_section_new (GtkBox *content, const char *title, const char *remark)
{
  SlSection section = { g_object_new (GTK_TYPE_GRID, "row-spacing", 4, "column-spacing", 10, NULL), 0 };

  gtk_box_append (content, GTK_WIDGET (section.grid));
  if (title != NULL)
    sl_section_add_line (
        &section,
        sl_pair_new (sl_label_new (title, "section-title"),
                     sl_at_right (sl_wrapped (sl_text_new (remark != NULL ? remark : "", "secondary numeric")))),
        NULL, NULL);
  return section;
}

void
sl_section_add_remainder (SlSection *section, guint64 n_shown, guint64 n_all)
{
  g_autofree char *text = g_strdup_printf (_ ("and %s more"), sl_humanize_count (n_all - n_shown).text);

  if (n_all > n_shown)
    sl_section_add_line (section, sl_label_new (text, "secondary"), NULL, NULL);
}

void
sl_section_add_value (SlSection *section, const char *name, const char *value)
{
  gboolean is_long = g_utf8_strlen (value, -1) > MOST_CHARACTERS;
  g_autofree char *head = is_long ? g_utf8_substring (value, 0, MOST_CHARACTERS) : NULL;
  g_autofree char *shortened = is_long ? g_strdup_printf (_ ("%s… (%s characters in all)"), head,
                                                          sl_humanize_count ((guint64) g_utf8_strlen (value, -1)).text)
                                       : NULL;
  GtkWidget *title = sl_text_new (name, "secondary");

  g_object_set (title, "valign", GTK_ALIGN_START, "ellipsize", PANGO_ELLIPSIZE_MIDDLE, "max-width-chars", 24,
                "width-chars", (int) CLAMP (g_utf8_strlen (name, -1) * 3 / 4, LEAST_NAME_WIDTH, 18), NULL);
  sl_section_add_line (section, sl_pair_new (title, sl_wrapped (sl_text_new (is_long ? shortened : value, NULL))), NULL,
                       NULL);
}

GtkWidget *
sl_listed_span_new (gint64 start, gint64 end, const char *title)
{
  GtkWidget *box = sl_hbox_new (12, NULL), *duration = sl_duration_new (end - start);
  GtkWidget *label = sl_shortened (sl_label_new (title, NULL), PANGO_ELLIPSIZE_END);
  g_autofree char *time = g_strdup_printf (_ ("at %s"), sl_humanize_instant (start, 1000000).text);

  g_object_set (label, "max-width-chars", 34, "width-chars", 34, "has-tooltip", FALSE, NULL);
  g_object_set (gtk_widget_get_first_child (duration), "width-chars", 4, "xalign", 1.0, NULL);
  return sl_box_add (box, duration, label, sl_label_new (time, "secondary numeric"), NULL);
}
