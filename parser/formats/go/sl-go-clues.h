/* Turns a goroutine's steps into clues to its requests, by the roles of their stacks. */

#pragma once

#include "formats/go/sl-go-callsites.h"
#include "formats/go/sl-go-pieces.h"

typedef struct
{
  GoCallsites *callsites;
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

void go_clues_take (GoClues *self, const GoStep *step, gint64 time);
