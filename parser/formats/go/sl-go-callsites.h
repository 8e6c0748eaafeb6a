/* Turns a generation's string and stack IDs into a segment's callsites, reading each row once. */

#pragma once

#include "formats/go/sl-go-tables.h"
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
  /* By stack. */
  GO_SITE_LIFETIME,
  GO_SITE_PARKED, /* a wait from before the trace, which has no reason */
  /* With ID 0. */
  GO_SITE_COLLECTION,
  GO_SITE_ASSIST,
  GO_SITE_SWITCHED,
} GoSite;

typedef struct
{
  const GoTables *tables;
  SlBuilder *builder;
  SlIdMap known;
  guint32 by_string[GO_SITE_WAITING + 1]
                   [1024]; /* the same, plus 1. The runtime's IDs are small, and the map costs a twentieth of a pass */
  gboolean lost_a_name;
  GError *error; /* the first; after it, callsites have no names */
} GoCallsites;

guint32 go_callsites_find (GoCallsites *self, GoSite site, guint32 id);

static inline guint32
go_callsites_get (GoCallsites *self, GoSite site, guint32 id)
{
  if (G_UNLIKELY (site > GO_SITE_WAITING || id >= G_N_ELEMENTS (self->by_string[0])))
    return go_callsites_find (self, site, id);
  if (G_UNLIKELY (self->by_string[site][id] == 0))
    self->by_string[site][id] = go_callsites_find (self, site, id) + 1;
  return self->by_string[site][id] - 1;
}
