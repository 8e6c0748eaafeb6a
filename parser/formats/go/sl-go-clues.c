#include "formats/go/sl-go-clues.h"

static void
add (GoClues *self, SlClueType type, guint32 stack, gboolean is_by_chance, gint64 time)
{
  const GoRole *role = go_roles_find (self->roles, stack);
  guint32 callsite =
      go_callsites_get (self->callsites, is_by_chance ? GO_SITE_HANDLER_BY_CHANCE : GO_SITE_HANDLER, stack);

  sl_builder_add_clue (self->callsites->builder, (SlClue){ time, callsite, role->rank, (guint8) type,
                                                           is_by_chance != FALSE, role->is_direct, role->is_of_loop });
}

/* Whether most requests that pass this stack leave such a step there. */
static gboolean
is_regular (const GoStep *step, const GoRole *role)
{
  return !role->is_by_chance && step->type != GO_STOP && step->type != GO_ASSIST_BEGIN && step->type != GO_STATUS_STACK;
}

static void
take_stack (GoClues *self, const GoStep *step, gint64 time)
{
  const GoRole *role = go_roles_find (self->roles, step->stack);
  gboolean is_of_job = role->is_of_loop && !role->serves && self->infers_jobs;
  gboolean waits = step->type == GO_BLOCK || (step->type == GO_STATUS_STACK && step->value == GO_STATUS_WAITING);

  if (waits)
    self->may_rest = FALSE;
  if (!go_clues_want (self, step->type, step->stack))
    return;

  if (step->type == GO_REGION_BEGIN || step->type == GO_REGION_END)
    add (self, step->type == GO_REGION_BEGIN ? SL_CLUE_REGION_BEGIN : SL_CLUE_REGION_END, step->stack, FALSE, time);
  else if (role->clue == SL_CLUE_REST && waits)
    {
      add (self, SL_CLUE_REST, step->stack, step->type == GO_STATUS_STACK, time);
      self->may_rest = TRUE;
    }
  else if (role->clue == SL_CLUE_REPLY || role->clue == SL_CLUE_ARRIVAL)
    add (self, role->clue, step->stack, FALSE, time);
  else if (role->clue == SL_CLUE_WORK && !is_of_job)
    add (self, step->type == GO_LOG || step->type == GO_TASK_BEGIN ? SL_CLUE_ANNOTATION : SL_CLUE_WORK, step->stack,
         !is_regular (step, role), time);

  if (step->type == GO_TASK_BEGIN)
    sl_builder_add_clue (
        self->callsites->builder,
        (SlClue){ time, go_callsites_get (self->callsites, GO_SITE_REQUEST_TASK, step->string), .type = SL_CLUE_TASK });
}

/* A proxy may have read a connection's first header before it hands the connection on. */
static void
take_creation (GoClues *self, guint32 function, gint64 time)
{
  const GoRole *role = go_roles_find (self->roles, function);

  self->may_rest = FALSE;
  if (role->begins_request || role->begins_connection)
    add (self, role->begins_request ? SL_CLUE_BEGIN : SL_CLUE_ARRIVAL, function, FALSE, time);
  else if (go_clues_want (self, GO_CREATE, function))
    sl_builder_add_clue (self->callsites->builder, (SlClue){ time, .type = SL_CLUE_CREATION });
}

void
go_clues_take (GoClues *self, const GoStep *step, gint64 time)
{
  if (step->type == GO_CREATE || step->type == GO_CREATE_BLOCKED)
    take_creation (self, step->string, time);
  else if (step->type == GO_UNBLOCK && self->may_rest)
    sl_builder_add_clue (self->callsites->builder, (SlClue){ time, .type = SL_CLUE_WAKE });
  else if (step->stack != 0)
    take_stack (self, step, time);
}
