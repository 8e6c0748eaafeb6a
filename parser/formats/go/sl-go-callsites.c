#include "formats/go/sl-go-callsites.h"

/* Waits that hold nobody up. The texts are the runtime's, from traceBlockReasonStrings. */
static SlState
classify_wait (const char *reason)
{
  static const char *const idle[] = { "sleep", "forever", "system goroutine wait", "GC background sweeper wait", NULL };

  if (reason[0] == '\0')
    return SL_STATE_WAITING;
  return g_strv_contains (idle, reason) ? SL_STATE_SLEEPING : SL_STATE_BLOCKED;
}

static guint32
add (GoCallsites *self, const char *name, const char *reason, SlState state)
{
  g_autofree char *key = reason[0] != '\0' ? g_strconcat (name, "/", reason, NULL) : NULL;

  return sl_builder_callsite (self->builder, &(SlCallsite){ key != NULL ? key : name, name, reason, state });
}

static guint32
add_callsite (GoCallsites *self, GoSite site, guint32 id)
{
  if (self->error != NULL)
    return 0;

  g_autofree char *text = site == GO_SITE_LIFE ? go_tables_read_root (self->tables, id, &self->error)
                                               : go_tables_read_string (self->tables, id, &self->error);
  if (text == NULL)
    return 0;
  if (site != GO_SITE_LIFE && id != 0 && go_rows_find (&self->tables->strings, id) == NULL)
    self->lost_a_name = TRUE;

  switch (site)
    {
    case GO_SITE_RUNNABLE:
      return add (self, "runnable", text, SL_STATE_RUNNABLE);
    case GO_SITE_RUNNING:
      /* Only the collector's workers get a label. */
      return add (self, "running", text, id != 0 ? SL_STATE_COLLECTOR : SL_STATE_RUNNING);
    case GO_SITE_SYSCALL:
      return add (self, "syscall", "", SL_STATE_SYSCALL);
    case GO_SITE_WAITING:
      return add (self, "waiting", text, classify_wait (text));
    case GO_SITE_SWITCHED:
      return add (self, "waiting", "coroutine switch", SL_STATE_BLOCKED);
    case GO_SITE_COLLECTION:
      return add (self, "GC concurrent mark", "", SL_STATE_COLLECTOR);
    case GO_SITE_ASSIST:
      return add (self, "GC mark assist", "", SL_STATE_COLLECTOR);
    case GO_SITE_PAUSE:
      {
        g_autofree char *name = g_strconcat ("Pause: ", text, NULL);
        return add (self, name, "", SL_STATE_COLLECTOR);
      }
    case GO_SITE_NAMED:
    case GO_SITE_LIFE:
    default:
      return add (self, text, "", SL_STATE_NONE);
    }
}

guint32
go_callsites_find (GoCallsites *self, GoSite site, guint32 id)
{
  guint32 *index = sl_id_map_put (&self->known, (guint64) id << 4 | site);

  if (*index == SL_NONE)
    *index = add_callsite (self, site, id);
  return *index;
}
