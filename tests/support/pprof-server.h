/* A stand-in for a Go server's net/http/pprof, on a free port of 127.0.0.1. */

#pragma once

#include <gio/gio.h>

typedef enum
{
  SERVER_FINISHES,
  SERVER_AWAITS_PROFILE, /* it finishes once it was asked for one, as a real trace lasts long enough for that */
  SERVER_DIES,           /* halfway */
  SERVER_STALLS,         /* halfway, until it is released */
} ServerManner;

typedef struct _PprofServer PprofServer;

/* It answers every request with @head, which is a status and any headers, and @body. Only the CPU profile beside a
 * trace is always empty. */
PprofServer *pprof_server_new (const char *head, GBytes *body, ServerManner manner);
void pprof_server_free (PprofServer *self);
void pprof_server_release (PprofServer *self);

guint16 pprof_server_get_port (const PprofServer *self);
/* All the requests so far, with their headers. */
char *pprof_server_dup_requests (PprofServer *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PprofServer, pprof_server_free)
