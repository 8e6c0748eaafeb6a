/* The rows of a trace at one moment. The list is immutable and shared. */

#pragma once

#include "analysis/timeline/sl-lod-tree.h"

typedef struct
{
  GArray *rows;  /* SlRow */
  GArray *loads; /* an SlRowLoad for each row */
  gint64 *ends;  /* by subtrace */
  GStrv groups;
} SlRowList;

SlRowList *sl_row_list_new (SlLodTree *lod_tree);
SlRowList *sl_row_list_ref (SlRowList *self);
void sl_row_list_unref (SlRowList *self);
