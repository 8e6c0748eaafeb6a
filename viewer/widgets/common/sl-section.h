/* The building blocks of Details: titled grids of three columns that are filled line by line, and their cells. */

#pragma once

#include <gtk/gtk.h>

typedef struct
{
  GtkGrid *grid;
  int n_lines;
} SlSection;

/* Appends one to @content. @title and @remark may be NULL. */
SlSection sl_section_new (GtkBox *content, const char *title, const char *remark);
/* Cells that are NULL give their room to the first. */
void sl_section_add_line (SlSection *section, GtkWidget *first, GtkWidget *second, GtkWidget *third);
/* A line of a name and its value, both of which may come from a trace. */
void sl_section_add_value (SlSection *section, const char *name, const char *value);
/* Says how many lines were left out, if any were. */
void sl_section_add_remainder (SlSection *section, guint64 n_shown, guint64 n_all);

/* A label whose text can be selected. */
GtkWidget *sl_text_new (const char *text, const char *classes);
/* A negative duration is absent, and shows as a dash. */
GtkWidget *sl_duration_new (gint64 ns);
GtkWidget *sl_pair_new (GtkWidget *first, GtkWidget *second);

/* A row of a list of long spans: its duration, @title and its start. */
GtkWidget *sl_listed_span_new (gint64 start, gint64 end, const char *title);
/* These return @label, changed. */
GtkWidget *sl_wrapped (GtkWidget *label);
GtkWidget *sl_shortened (GtkWidget *label, PangoEllipsizeMode where);
GtkWidget *sl_at_right (GtkWidget *label);
