/* Reads all stacks of a generation, with each function's name read and sorted into its class only once. */

#pragma once

#include "base/sl-id-map.h"
#include "base/sl-string-pool.h"
#include "formats/go/sl-go-servers.h"
#include "formats/go/sl-go-tables.h"

typedef struct
{
  const char *name;
  GoFunctionClass class;
} GoFunction;

typedef struct
{
  GoFunction function;
  const char *file; /* only of closures and ServeHTTP methods; otherwise empty */
  guint64 line;
} GoFrame;

/* Root first. */
typedef SL_VEC (GoFrame) GoFrames;

/* Gets the index of each stack among the rows. One whose outer frames were cut off has none at all. */
typedef void (*GoStackFunc) (guint index, const GoFrames *frames, gpointer data);

/* The texts that @func gets live in @names. */
gboolean go_frames_foreach (const GoTables *tables, SlStringPool *names, GoStackFunc func, gpointer data,
                            GError **error);
