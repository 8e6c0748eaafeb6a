/* Turns a generation's string and stack IDs into a segment's callsites, reading each row once. */

#pragma once

#include "formats/go/sl-go-roles.h"
#include "ingest/sl-builder.h"

typedef enum
{
  /* By string. Those that are states are numbered as in GoStatus, and their string is the reason. */
  GO_SITE_NAMED,
  GO_SITE_RUNNABLE = GO_STATUS_RUNNABLE,
  GO_SITE_RUNNING = GO_STATUS_RUNNING,
  GO_SITE_SYSCALL = GO_STATUS_SYSCALL,
  GO_SITE_WAITING = GO_STATUS_WAITING,
  GO_SITE_PAUSE,
  GO_SITE_IDLE, /* a wait for want of work */
  GO_SITE_LOCK,
  GO_SITE_POOL,
  GO_SITE_REQUEST_TASK,
  /* By stack. */
  GO_SITE_LIFETIME,
  GO_SITE_CREATED, /* a lifetime that is named by its creator's stack */
  GO_SITE_HANDLER,
  GO_SITE_HANDLER_BY_CHANCE,
  GO_SITE_PARKED, /* a wait from before the trace, which has no reason */
  /* With ID 0. */
  GO_SITE_COLLECTION,
  GO_SITE_ASSIST,
  GO_SITE_SWITCHED,
  GO_N_SITES,
} GoSite;

typedef struct
{
  const GoTables *tables;
  const GoRoles *roles;
  SlBuilder *builder;
  SlIdMap known;
  guint32 by_id[GO_N_SITES]
               [1024]; /* the same, plus 1. The runtime's IDs are small, and the map costs a twentieth of a pass */
  gboolean lost_a_name;
  GError *error; /* the first; after it, callsites have no names */
} GoCallsites;

/* Of a wait at a stack that has this role. */
static inline GoSite
go_site_of_wait (const GoRole *role)
{
  return role->is_idle      ? GO_SITE_IDLE
         : role->is_of_lock ? GO_SITE_LOCK
         : role->is_of_pool ? GO_SITE_POOL
                            : GO_SITE_WAITING;
}

guint32 go_callsites_find (GoCallsites *self, GoSite site, guint32 id);

static inline guint32
go_callsites_get (GoCallsites *self, GoSite site, guint32 id)
{
  if (G_UNLIKELY (id >= G_N_ELEMENTS (self->by_id[0])))
    return go_callsites_find (self, site, id);
  if (G_UNLIKELY (self->by_id[site][id] == 0))
    self->by_id[site][id] = go_callsites_find (self, site, id) + 1;
  return self->by_id[site][id] - 1;
}
