/* What each stack of a generation says of the goroutine that stood there: its name, whether it is idle, and how far it
 * has come with a request. */

#pragma once

#include "formats/go/sl-go-handlers.h"

typedef struct
{
  const char *goroutine; /* its name, or "" */
  const char *handler;   /* the name of its request or job, or NULL */
  const char *caller;    /* the innermost function of the program's own, or "" */
  guint16 rank;          /* as in SlClue */
  guint8 clue;           /* SlClueType */
  guint8 has_clue : 1;
  guint8 serves : 1;         /* the goroutine is one that handles requests */
  guint8 begins_request : 1; /* if a goroutine is created with this stack */
  guint8 begins_connection : 1;
  guint8 is_of_loop : 1;    /* the goroutine is, or may be, a worker's loop */
  guint8 is_by_chance : 1;  /* it is that of a preemption, of the collector or of a contended mutex */
  guint8 is_direct : 1;     /* as in SlClue */
  guint8 is_idle : 1;       /* a wait here is for want of work */
  guint8 has_weak_name : 1; /* a later stack may name the goroutine better */
} GoRole;

/* Immutable. */
struct _GoRoles
{
  const GoTables *tables;
  GoRole *at; /* by the rows of the stacks */
  SlStringPool *names;
  gboolean has_servers;
  gboolean has_queues;
};

/* They are worked out at the first call, and live as long as @tables. */
const GoRoles *go_roles_get (GoTables *tables, GoHandlers *handlers, GError **error);

static inline const GoRole *
go_roles_find (const GoRoles *self, guint32 stack)
{
  static const GoRole none = { "", NULL, "" };
  const GoRows *rows = &self->tables->stacks;
  const GoRow *row = go_rows_find (rows, stack);

  return row != NULL ? &self->at[row - rows->at] : &none;
}
