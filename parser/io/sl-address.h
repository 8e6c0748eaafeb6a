/* What a person names to have a Go server recorded: http://HOST:6060, or one of the addresses of net/http/pprof. */

#pragma once

#include <glib.h>

#define SL_DEFAULT_RECORDING_SECONDS 5

typedef struct
{
  GUri *uri;         /* of the trace or the profile, with any user and password */
  GUri *profile_uri; /* of the CPU profile that is taken beside a trace; NULL if it is no trace */
  guint seconds;     /* for which the server may rightly send nothing */
} SlAddress;

gboolean sl_is_address (const char *text);
/* For people. It has no user, no password and no query, which may hold a token. */
char *sl_address_dup_public (const char *text);

gboolean sl_address_parse (SlAddress *self, const char *text, GError **error);
void sl_address_clear (SlAddress *self);

/* The address of the page @name of the server at @server, such as "trace" or "heap". @seconds may be 0 for none. */
char *sl_address_compose (const char *server, const char *name, guint seconds, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlAddress, sl_address_clear)
