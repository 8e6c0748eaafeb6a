/* The table of formats. */

#pragma once

#include "formats/common/sl-format.h"

/* In the order in which they are asked about a file. */
extern const SlFormat *const sl_formats[];
extern const gsize sl_n_formats;

/* The format under which a file of each can be opened together, or NULL. */
const SlFormat *sl_format_join (const SlFormat *a, const SlFormat *b);

/* The first format that takes a file of this name from a folder, or NULL. */
const SlFormat *sl_format_find_taker (const char *name);

/* The IDs of the formats that have spans of @kind, with commas between. */
char *sl_format_list_offering (SlKind kind);
/* A value of this ID in any format, or NULL. */
const SlValue *sl_format_find_any_value (const char *id);
