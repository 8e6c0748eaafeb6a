#include "formats/go/sl-go-callsites.h"

#include "model/sl-event.h"

/* Waits that hold nobody up. The texts are the runtime's, from traceBlockReasonStrings. */
static SlState
classify_wait (const char *reason)
{
  static const char *const idle[] = { "sleep", "forever", "system goroutine wait", "GC background sweeper wait", NULL };

  if (reason[0] == '\0')
    return SL_STATE_WAITING;
  return g_strv_contains (idle, reason) ? SL_STATE_SLEEPING : SL_STATE_BLOCKED;
}

/* At a stack where a goroutine waits for work, it may also be stopped for the collector. */
static SlState
classify_idle_wait (const char *reason)
{
  static const char *const for_work[] = { "network", "chan receive", "select", NULL };

  return g_strv_contains (for_work, reason) ? SL_STATE_SLEEPING : classify_wait (reason);
}

/* The reason that the runtime gives to a wait in each of these functions. A name is matched by its beginning. */
static const char *const reasons_by_function[][2] = {
  { "runtime.chanrecv", "chan receive" },
  { "runtime.chansend", "chan send" },
  { "runtime.selectgo", "select" },
  { "runtime.block", "forever" },
  { "runtime.netpollblock", "network" },
  { "internal/poll.runtime_pollWait", "network" },
  { "sync.runtime_notifyListWait", "sync.(*Cond).Wait" },
  { "sync.(*Cond).Wait", "sync.(*Cond).Wait" },
  { "runtime.semacquire", "sync" },
  { "sync.runtime_Semacquire", "sync" },
  { "internal/sync.runtime_Semacquire", "sync" },
  { "internal/poll.runtime_Semacquire", "sync" },
  { "time.Sleep", "sleep" },
  { "runtime.coroswitch", "coroutine switch" },
  { "runtime.bgsweep", "GC background sweeper wait" },
  { "runtime.(*scavengerState)", "system goroutine wait" },
  { "runtime.(*cleanupQueue)", "system goroutine wait" },
  { "runtime.forcegchelper", "system goroutine wait" },
  { "runtime.gcBgMarkWorker", "system goroutine wait" },
  { "runtime.runfinq", "system goroutine wait" },
  { "runtime.runFinalizers", "system goroutine wait" },
  { "runtime.updateMaxProcsGoroutine", "system goroutine wait" },
};

/* The function that waits lies just outside runtime.gopark and its wrappers. */
#define N_WAITING_FRAMES 4

static char *
infer_reason (const GoTables *tables, guint32 stack, GError **error)
{
  g_autoptr (GArray) frames = sl_stack_new ();

  if (!go_tables_read_stack (tables, stack, frames, error))
    return NULL;
  for (guint i = 0; i < MIN (frames->len, N_WAITING_FRAMES); i++)
    for (gsize j = 0; j < G_N_ELEMENTS (reasons_by_function); j++)
      if (g_str_has_prefix (g_array_index (frames, SlFrame, i).function, reasons_by_function[j][0]))
        return g_strdup (reasons_by_function[j][1]);
  return g_strdup ("");
}

static guint32
add (GoCallsites *self, const char *name, const char *reason, SlState state, guint traits)
{
  g_autofree char *key = reason[0] != '\0' ? g_strconcat (name, "/", reason, NULL) : NULL;

  return sl_builder_callsite (self->builder,
                              &(SlCallsite){ key != NULL ? key : name, name, reason, state, .traits = traits });
}

/* A goroutine waits as "preempted" while the collector scans its stack. */
static guint32
add_wait (GoCallsites *self, GoSite site, const char *reason)
{
  guint traits = strstr (reason, "GC") != NULL || g_str_equal (reason, "preempted")
                     ? SL_CALLSITE_ROOT_CAUSE | SL_CALLSITE_OF_COLLECTOR
                 : g_str_equal (reason, "sleep") || g_str_equal (reason, "network") ? SL_CALLSITE_ROOT_CAUSE
                 : site == GO_SITE_LOCK                                             ? SL_CALLSITE_LOCK
                 : site == GO_SITE_POOL || g_str_equal (reason, "chan send")        ? SL_CALLSITE_QUEUE
                                                                                    : 0;

  return add (self, "waiting", reason, (site == GO_SITE_IDLE ? classify_idle_wait : classify_wait) (reason), traits);
}

static guint32
add_named (GoCallsites *self, const char *name, guint traits)
{
  return name[0] != '\0' ? sl_builder_callsite (self->builder, &(SlCallsite){ name, name, "", .traits = traits }) : 0;
}

static guint32
add_by_role (GoCallsites *self, GoSite site, const GoRole *role)
{
  if (site == GO_SITE_LIFETIME)
    return add_named (self, role->goroutine, role->has_weak_name ? SL_CALLSITE_BY_CHANCE : 0);
  if (site != GO_SITE_CREATED && role->handler == NULL)
    return add_named (self, "(handler not seen)", SL_CALLSITE_INFERRED);
  if (site != GO_SITE_CREATED)
    return add_named (self, role->handler,
                      SL_CALLSITE_INFERRED | (site == GO_SITE_HANDLER_BY_CHANCE ? SL_CALLSITE_BY_CHANCE : 0));

  g_autofree char *name = role->caller[0] != '\0' ? g_strconcat ("started by ", role->caller, NULL) : g_strdup ("");

  return add_named (self, name, SL_CALLSITE_BY_CHANCE);
}

static guint32
add_callsite (GoCallsites *self, GoSite site, guint32 id)
{
  if (self->error != NULL)
    return 0;
  if (site >= GO_SITE_LIFETIME && site < GO_SITE_PARKED)
    return add_by_role (self, site, go_roles_find (self->roles, id));

  g_autofree char *text = site == GO_SITE_PARKED ? infer_reason (self->tables, id, &self->error)
                                                 : go_tables_read_string (self->tables, id, &self->error);
  if (text == NULL)
    return 0;
  if (site < GO_SITE_LIFETIME && id != 0 && go_rows_find (&self->tables->strings, id) == NULL)
    self->lost_a_name = TRUE;

  switch (site)
    {
    case GO_SITE_RUNNABLE:
      return add (self, "runnable", text, SL_STATE_RUNNABLE, 0);
    case GO_SITE_RUNNING:
      /* Only the collector's workers get a label. */
      return add (self, "running", text, id != 0 ? SL_STATE_COLLECTOR : SL_STATE_RUNNING,
                  id == 0                           ? 0
                  : g_str_equal (text, "GC (idle)") ? SL_CALLSITE_SPARE
                                                    : SL_CALLSITE_OF_COLLECTOR);
    case GO_SITE_SYSCALL:
      return add (self, "syscall", "", SL_STATE_SYSCALL, 0);
    case GO_SITE_WAITING:
    case GO_SITE_IDLE:
    case GO_SITE_LOCK:
    case GO_SITE_POOL:
      return add_wait (self, site, text);
    case GO_SITE_PARKED:
      return add_wait (self, go_site_of_wait (go_roles_find (self->roles, id)), text);
    case GO_SITE_REQUEST_TASK:
      return add_named (self, text, SL_CALLSITE_OF_REQUEST);
    case GO_SITE_SWITCHED:
      return add (self, "waiting", "coroutine switch", SL_STATE_BLOCKED, 0);
    case GO_SITE_COLLECTION:
      return add (self, "GC concurrent mark", "", SL_STATE_COLLECTOR, SL_CALLSITE_OF_COLLECTOR);
    case GO_SITE_ASSIST:
      return add (self, "GC mark assist", "", SL_STATE_COLLECTOR, SL_CALLSITE_OF_COLLECTOR);
    case GO_SITE_PAUSE:
      {
        g_autofree char *name = g_strconcat ("Pause: ", text, NULL);
        return add (self, name, "", SL_STATE_COLLECTOR, g_str_has_prefix (text, "GC") ? SL_CALLSITE_OF_COLLECTOR : 0);
      }
    case GO_SITE_NAMED:

    default:
      return add (self, text, "", SL_STATE_NONE, 0);
    }
}

guint32
go_callsites_find (GoCallsites *self, GoSite site, guint32 id)
{
  guint32 *index = sl_id_map_put (&self->known, (guint64) id * GO_N_SITES + site);

  if (*index == SL_NONE)
    *index = add_callsite (self, site, id);
  return *index;
}
