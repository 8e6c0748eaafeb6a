/* A source file's text, with one line marked and with costs in the margin. */

#pragma once

#include <gtksourceview/gtksource.h>

#include "session/sl-source-file.h"

#define SL_TYPE_SOURCE_TEXT (sl_source_text_get_type ())
G_DECLARE_FINAL_TYPE (SlSourceText, sl_source_text, SL, SOURCE_TEXT, GtkSourceView)

GtkWidget *sl_source_text_new (void);

/* Scrolls to @line, which counts from 1, and forgets all costs. */
void sl_source_text_set (SlSourceText *self, const SlSourceFile *file, guint64 line);
void sl_source_text_add_cost (SlSourceText *self, guint64 line, const char *own, const char *total);
