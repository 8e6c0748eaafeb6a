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
  guint8 is_of_loop : 1;   /* the goroutine is, or may be, a worker's loop */
  guint8 is_by_chance : 1; /* it is that of a preemption, of the collector or of a contended mutex */
  guint8 is_direct : 1;    /* as in SlClue */
  guint8 is_idle : 1;      /* a wait here is for want of work */
  guint8 is_of_lock : 1;
  guint8 is_of_pool : 1;    /* or of a semaphore */
  guint8 has_weak_name : 1; /* a later stack may name the goroutine better */
} GoRole;

/* Immutable. */
struct _GoRoles
{
  const GoTables *tables;
  GoRole *at; /* by the rows of the stacks */
  SlStringPool *names;
  guint n_consecutive; /* rows from the first whose IDs count from 1 */
  gboolean has_servers;
  gboolean has_queues;
};

/* They are worked out at the first call, and live as long as @tables. */
const GoRoles *go_roles_get (GoTables *tables, GoHandlers *handlers, GError **error);

const GoRole *go_roles_search (const GoRoles *self, guint32 stack);

G_ALWAYS_INLINE static inline const GoRole *
go_roles_find (const GoRoles *self, guint32 stack)
{
  return G_LIKELY (stack - 1 < self->n_consecutive) ? &self->at[stack - 1] : go_roles_search (self, stack);
}
