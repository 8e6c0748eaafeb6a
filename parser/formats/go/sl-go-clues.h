/* Turns a goroutine's steps into clues to its requests, by the roles of their stacks. */

#pragma once

#include "formats/go/sl-go-callsites.h"
#include "formats/go/sl-go-pieces.h"

typedef struct
{
  GoCallsites *callsites;
  const GoRoles *roles;
  gboolean infers_jobs;
  gboolean has_loops;

  /* Of the present goroutine. */
  gboolean may_rest; /* its last wait may have been a loop's rest */
} GoClues;

/* Call it as each goroutine begins, before its steps. */
static inline void
go_clues_begin_goroutine (GoClues *self)
{
  self->may_rest = self->has_loops;
}

/* Whether a step of this type can be a clue. For a creation, @stack is that of the new goroutine. */
G_ALWAYS_INLINE static inline gboolean
go_clues_want (const GoClues *self, guint8 type, guint32 stack)
{
  if (type == GO_UNBLOCK)
    return self->has_loops;

  const GoRole *role = go_roles_find (self->roles, stack);

  if (type == GO_CREATE || type == GO_CREATE_BLOCKED)
    return role->begins_request || role->begins_connection || self->infers_jobs || (role->serves && role->is_of_loop);
  return (role->has_clue && (role->clue != SL_CLUE_ARRIVAL || type == GO_SYSCALL_BEGIN))
         || (self->infers_jobs && role->is_of_loop && !role->serves);
}

void go_clues_take (GoClues *self, const GoStep *step, gint64 time);
