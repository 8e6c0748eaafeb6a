#include "io/sl-address.h"

#include <glib/gi18n-lib.h>

#include "io/sl-error.h"

#define INDEX "/debug/pprof"
#define FLAGS (G_URI_FLAGS_HAS_PASSWORD | G_URI_FLAGS_ENCODED | G_URI_FLAGS_SCHEME_NORMALIZE)
/* What net/http/pprof takes if it is given no number. */
#define USUAL_PROFILE_SECONDS 30
#define MOST_SECONDS 1000000

gboolean
sl_is_address (const char *text)
{
  return g_ascii_strncasecmp (text, "http://", strlen ("http://")) == 0
         || g_ascii_strncasecmp (text, "https://", strlen ("https://")) == 0;
}

/* It need not be a valid address, since a password may hold anything. */
char *
sl_address_dup_public (const char *text)
{
  const char *authority = strstr (text, "//") + 2,
             *host = strrchr (text, '@') != NULL ? strrchr (text, '@') + 1 : authority;
  g_autofree char *public =
      g_strdup_printf ("%.*s%.*s", (int) (authority - text), text, (int) strcspn (host, "?#"), host);

  return g_utf8_make_valid (public, -1);
}

static GUri *
parse (const char *text, GError **error)
{
  g_autoptr (GUri) uri = sl_is_address (text) ? g_uri_parse (text, FLAGS, NULL) : NULL;

  if (uri == NULL || g_uri_get_host (uri) == NULL || g_uri_get_host (uri)[0] == '\0'
      || strchr (g_uri_get_path (uri), '@') != NULL)
    return SL_FAIL_NULL (
        error, SL_ERROR_USAGE,
        _ ("This is not a valid address. Write one such as http://localhost:6060. In a password, write "
           "/ as %%2F, ? as %%3F and @ as %%40."));
  return g_steal_pointer (&uri);
}

/* Returns 0 if the query has none. */
static guint
find_seconds (GUri *uri)
{
  g_autoptr (GHashTable) parameters = g_uri_get_query (uri) != NULL
                                          ? g_uri_parse_params (g_uri_get_query (uri), -1, "&", G_URI_PARAMS_NONE, NULL)
                                          : NULL;
  const char *text = parameters != NULL ? g_hash_table_lookup (parameters, "seconds") : NULL;
  double seconds = text != NULL ? g_ascii_strtod (text, NULL) : 0;

  return seconds > 0 ? (guint) (MIN (seconds, MOST_SECONDS) + 0.999) : 0;
}

/* A server may have its pages under a prefix. Go takes the first of two values of a parameter. */
static GUri *
find_page (GUri *server, const char *name, guint seconds)
{
  const char *path = g_uri_get_path (server), *index = g_strrstr (path, INDEX), *given = g_uri_get_query (server);
  int length = (int) (index != NULL ? (gsize) (index - path) : strlen (path) - (g_str_has_suffix (path, "/") ? 1 : 0));
  g_autofree char *page = g_strdup_printf ("%.*s" INDEX "/%s", length, path, name);
  g_autofree char *query =
      seconds == 0 || (given != NULL && find_seconds (server) == seconds && g_str_equal (name, "trace"))
          ? g_strdup (given)
          : g_strdup_printf ("seconds=%u%s%s", seconds, given != NULL ? "&" : "", given != NULL ? given : "");

  return g_uri_build_with_user (FLAGS, g_uri_get_scheme (server), g_uri_get_user (server), g_uri_get_password (server),
                                NULL, g_uri_get_host (server), g_uri_get_port (server), page, query, NULL);
}

gboolean
sl_address_parse (SlAddress *self, const char *text, GError **error)
{
  g_autoptr (GUri) uri = parse (text, error);

  if (uri == NULL)
    return FALSE;

  const char *path = g_uri_get_path (uri);
  guint seconds = find_seconds (uri);

  if (strlen (path) <= 1 || g_str_has_suffix (path, INDEX) || g_str_has_suffix (path, INDEX "/")
      || g_str_has_suffix (path, INDEX "/trace"))
    {
      seconds = seconds != 0 ? seconds : SL_DEFAULT_RECORDING_SECONDS;
      *self = (SlAddress){ find_page (uri, "trace", seconds), find_page (uri, "profile", seconds) };
    }
  else
    *self = (SlAddress){ g_uri_ref (uri), NULL,
                         seconds == 0 && g_str_has_suffix (path, "/profile") ? USUAL_PROFILE_SECONDS : seconds };
  return TRUE;
}

void
sl_address_clear (SlAddress *self)
{
  g_clear_pointer (&self->uri, g_uri_unref);
  g_clear_pointer (&self->profile_uri, g_uri_unref);
}

char *
sl_address_compose (const char *server, const char *name, guint seconds, GError **error)
{
  g_autofree char *whole = strstr (server, "://") != NULL ? g_strdup (server) : g_strconcat ("http://", server, NULL);
  g_autoptr (GUri) uri = parse (whole, error);
  g_autoptr (GUri) page = uri != NULL ? find_page (uri, name, seconds) : NULL;

  return page != NULL ? g_uri_to_string (page) : NULL;
}
