/* Reads all stacks of a generation, with each function's name read and sorted into its class only once. */

#pragma once

#include "base/sl-id-map.h"
#include "base/sl-string-pool.h"
#include "formats/go/sl-go-servers.h"
#include "formats/go/sl-go-tables.h"

/* What a function says of a stack, wherever it is in that. */
typedef enum
{
  GO_IN_SERVER = 1 << 0,
  GO_IN_ACCEPT = 1 << 1,
  GO_IN_LOCK = 1 << 2,
  GO_IN_POOL = 1 << 3,      /* or a semaphore */
  GO_IN_CHANCE = 1 << 4,    /* a preemption, the collector or a contended mutex */
  GO_IN_BODY = 1 << 5,      /* of an HTTP request */
  GO_IN_RECORDING = 1 << 6, /* of this very trace */
} GoFunctionMarks;

typedef struct
{
  const char *name;
  GoFunctionClass class;
  guint marks;
} GoFunction;

typedef struct
{
  GoFunction function;
  const char *file; /* only of closures and ServeHTTP methods; otherwise empty */
  guint64 line;
} GoFrame;

/* Root first. */
typedef SL_VEC (GoFrame) GoFrames;

/* Gets the index of each stack among the rows, in no order. Those whose outer frames were cut off are left out. */
typedef void (*GoStackFunc) (guint index, const GoFrames *frames, gpointer data);

/* The texts that @func gets live in @names. */
gboolean go_frames_foreach (const GoTables *tables, SlStringPool *names, GoStackFunc func, gpointer data,
                            GError **error);
