#include "formats/go/sl-go-roles.h"

#include "model/sl-function.h"

typedef struct
{
  GoRoles *roles;
  GoHandlers *handlers;
  GError *error;
} Reader;

static gboolean
has_any_prefix (const char *name, const char *const *prefixes)
{
  while (*prefixes != NULL && !g_str_has_prefix (name, *prefixes))
    prefixes++;
  return *prefixes != NULL;
}

#define IS_ANY(name, ...) has_any_prefix (name, (const char *const[]){ __VA_ARGS__, NULL })

static const char *
name_at (const GoFrames *frames, guint index)
{
  return index < frames->len ? frames->at[index].function.name : "";
}

/* How many frames there are before those of the runtime at the stack's inner end. */
static guint
count_outer_frames (const GoFrames *frames)
{
  guint length = frames->len;

  while (length > 1 && g_str_has_prefix (name_at (frames, length - 1), "runtime."))
    length--;
  return length;
}

static guint
gather_marks (const GoFrames *frames)
{
  guint marks = 0;

  SL_VEC_FOREACH (frame, frames)
    marks |= frame->function.marks;
  return marks;
}

/* Returns the index of the frame that names the goroutine. */
static guint
name_goroutine (GoRole *role, const GoFrames *frames)
{
  guint index = 0;

  while (IS_ANY (name_at (frames, index), "sync.(*WaitGroup).Go.func", "golang.org/x/sync/errgroup.(*Group).",
                 "runtime/pprof.Do"))
    index++;

  gboolean is_only_wrapper = index > 0 && (index == frames->len || sl_function_is_standard (name_at (frames, index)));

  role->goroutine = is_only_wrapper ? "" : name_at (frames, index);
  /* A function without a frame of its own hides its caller from the stack of a preemption. */
  role->has_weak_name = is_only_wrapper || g_str_has_prefix (name_at (frames, index + 1), "runtime.asyncPreempt");
  return index;
}

static gboolean
waits_on_channel (const GoFrames *frames, guint n_outer)
{
  return IS_ANY (name_at (frames, n_outer), "runtime.chanrecv", "runtime.selectgo");
}

static const GoStage *
find_stage (const GoServer *server, const GoFrames *frames)
{
  for (const GoStage *stage = server->stages; stage->callee != NULL; stage++)
    if (g_str_equal (stage->callee, name_at (frames, 1))
        && (stage->next == NULL || g_str_equal (stage->next, name_at (frames, 2))))
      return stage;
  return NULL;
}

static void
describe_connection (GoRole *role, const GoServer *server, const GoFrames *frames)
{
  const GoStage *stage = find_stage (server, frames);
  gboolean is_io = IS_ANY (name_at (frames, count_outer_frames (frames) - 1), "syscall.", "internal/poll.", "net.");

  if (stage == NULL)
    return;

  role->clue = (guint8) stage->clue;
  role->is_idle = stage->clue == SL_CLUE_ARRIVAL && is_io;
  /* What is left of a body may be read before the reply, or after it. */
  role->has_clue = stage->clue == SL_CLUE_ARRIVAL ? is_io
                   : stage->clue == SL_CLUE_REPLY ? !(gather_marks (frames) & GO_IN_BODY)
                                                  : TRUE;
}

static void
describe_request (Reader *self, GoRole *role, const GoServer *server, const GoFrames *frames)
{
  role->serves = TRUE;
  role->begins_request = server->serving == GO_SERVES_STREAM;
  role->begins_connection = server->serving == GO_SERVES_CONNECTION;
  role->is_of_loop = server->serving == GO_SERVES_QUEUE;
  self->roles->has_queues |= role->is_of_loop;

  if (server->serving == GO_SERVES_CONNECTION)
    describe_connection (role, server, frames);
  else
    role->has_clue = TRUE;
  /* The request that makes the recording is no part of what is recorded. */
  role->has_clue &= !(gather_marks (frames) & GO_IN_RECORDING);

  if (!role->has_clue || role->clue != SL_CLUE_WORK || self->error != NULL
      || !go_handlers_learn (self->handlers, &self->error))
    return;

  guint handler = go_handlers_find (self->handlers, frames);

  role->handler = handler != 0 ? name_at (frames, handler) : NULL;
  role->rank = (guint16) handler;
  role->is_direct =
      handler == 0 || handler + 1 == frames->len || g_str_has_prefix (name_at (frames, handler + 1), "runtime/trace.");
}

static void
describe (guint index, const GoFrames *frames, gpointer data)
{
  Reader *self = data;
  GoRole *role = &self->roles->at[index];
  const GoServer *server = go_server_find (name_at (frames, 0));
  guint n_outer = count_outer_frames (frames);

  SL_VEC_FOREACH (frame, frames)
    role->caller = go_function_is_own (frame->function.class) ? frame->function.name : role->caller;

  guint own = name_goroutine (role, frames), marks = gather_marks (frames);
  gboolean rests = n_outer == own + 1 && waits_on_channel (frames, n_outer);

  self->roles->has_servers |= (marks & GO_IN_SERVER) != 0;
  role->is_idle = rests || (marks & GO_IN_ACCEPT);
  role->is_of_lock = (marks & GO_IN_LOCK) != 0;
  role->is_of_pool = (marks & GO_IN_POOL) != 0;
  role->is_by_chance = (marks & GO_IN_CHANCE) != 0;

  if (server != NULL && server->serving != GO_SERVES_LISTENER)
    describe_request (self, role, server, frames);
  else if (own < frames->len && go_function_is_own (frames->at[own].function.class))
    {
      role->is_of_loop = TRUE;
      role->handler = role->goroutine;
      role->is_direct = own + 1 == frames->len || g_str_has_prefix (name_at (frames, own + 1), "runtime/trace.");
    }

  if (rests && role->is_of_loop)
    {
      role->clue = SL_CLUE_REST;
      role->rank = (guint16) (frames->at[own].line % G_MAXUINT16 + 1);
    }
}

const GoRole *
go_roles_search (const GoRoles *self, guint32 stack)
{
  static const GoRole none = { "", NULL, "" };
  const GoRows *rows = &self->tables->stacks;
  const GoRow *row = go_rows_find (rows, stack);

  return row != NULL ? &self->at[row - rows->at] : &none;
}

static void
roles_free (GoRoles *self)
{
  g_free (self->at);
  sl_string_pool_free (self->names);
  g_free (self);
}

const GoRoles *
go_roles_get (GoTables *tables, GoHandlers *handlers, GError **error)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&tables->roles_lock);

  if (tables->roles != NULL)
    return tables->roles;

  Reader reader = { g_new (GoRoles, 1), handlers, NULL };

  *reader.roles = (GoRoles){ tables, g_new (GoRole, tables->stacks.len), sl_string_pool_new () };
  for (guint i = 0; i < tables->stacks.len; i++)
    {
      reader.roles->at[i] = (GoRole){ "", NULL, "", .clue = SL_CLUE_WORK };
      reader.roles->n_consecutive += i == reader.roles->n_consecutive && tables->stacks.at[i].id == i + 1;
    }
  if (go_frames_foreach (tables, reader.roles->names, describe, &reader, error) && reader.error == NULL)
    {
      tables->free_roles = roles_free;
      return tables->roles = reader.roles;
    }

  if (reader.error != NULL)
    {
      g_clear_error (error);
      g_propagate_error (error, reader.error);
    }
  roles_free (reader.roles);
  return NULL;
}
