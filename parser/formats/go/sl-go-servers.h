/* All that is known of Go's servers and their frameworks, by the names of their functions. */

#pragma once

#include "model/sl-clue.h"

typedef enum
{
  GO_FUNCTION_LIBRARY,    /* of the standard library or a framework */
  GO_FUNCTION_DISPATCHES, /* of those, and it calls a handler */
  GO_FUNCTION_PASSES,     /* of those, and it only calls the function that it is given */
  GO_FUNCTION_SERVES,     /* any other ServeHTTP method of the program's */
  GO_FUNCTION_CLOSURE,    /* of the program's */
  GO_FUNCTION_NAMED,      /* any other function of the program's */
} GoFunctionClass;

GoFunctionClass go_function_classify (const char *name);

static inline gboolean
go_function_is_own (GoFunctionClass class)
{
  return class >= GO_FUNCTION_SERVES;
}

typedef enum
{
  GO_SERVES_CONNECTION, /* the goroutine reads requests and answers them, one after the other */
  GO_SERVES_STREAM,     /* it lives for one request */
  GO_SERVES_QUEUE,      /* it waits for each request in a loop */
  GO_SERVES_LISTENER,   /* it only accepts connections */
} GoServing;

/* What a connection's goroutine is doing, by the function that its root calls and perhaps the next one. */
typedef struct
{
  const char *callee;
  const char *next;
  SlClueType clue;
} GoStage;

typedef struct
{
  const char *function; /* the beginning of its name */
  GoServing serving;
  const GoStage *stages; /* up to a zeroed one, or NULL */
} GoServer;

/* Returns NULL if no goroutine of a server stands in @function. */
const GoServer *go_server_find (const char *function);
