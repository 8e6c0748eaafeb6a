#include "io/sl-http.h"

#include <glib/gi18n-lib.h>

#include "io/sl-error.h"

#ifdef SL_HAS_HTTP

#include <libsoup/soup.h>

#define MOST_REDIRECTS 5

/* The user and the password go into a header, so that no message of the library's can hold them. */
static SoupMessage *
message_new (GUri *uri, GUri *given)
{
  g_autoptr (GUri) public = soup_uri_copy (uri, SOUP_URI_USER, NULL, SOUP_URI_PASSWORD, NULL, SOUP_URI_NONE);
  SoupMessage *message = soup_message_new_from_uri (SOUP_METHOD_GET, public);

  soup_message_add_flags (message, SOUP_MESSAGE_NO_REDIRECT);
  if (g_uri_get_user (given) != NULL)
    {
      g_autofree char *escaped = g_strconcat (g_uri_get_user (given), ":", g_uri_get_password (given), NULL);
      g_autofree char *plain = g_uri_unescape_string (escaped, NULL);
      g_autofree char *encoded = g_base64_encode ((const guchar *) plain, plain != NULL ? strlen (plain) : 0);
      g_autofree char *value = g_strconcat ("Basic ", encoded, NULL);

      soup_message_headers_replace (soup_message_get_request_headers (message), "Authorization", value);
    }
  return message;
}

static GUri *
find_redirect (SoupMessage *message, GError **error)
{
  GUri *from = soup_message_get_uri (message);
  const char *location = soup_message_headers_get_one (soup_message_get_response_headers (message), "Location");
  g_autoptr (GUri) to = location != NULL ? g_uri_parse_relative (from, location, SOUP_HTTP_URI_FLAGS, NULL) : NULL;

  if (to == NULL || g_uri_get_host (to) == NULL || g_ascii_strcasecmp (g_uri_get_host (to), g_uri_get_host (from)) != 0
      || g_uri_get_port (to) != g_uri_get_port (from) || !g_str_equal (g_uri_get_scheme (to), g_uri_get_scheme (from)))
    return SL_FAIL_NULL (
        error, SL_ERROR_READ,
        _ ("The server redirects to another host, port or protocol, and Spanlight contacts only the one "
           "that you name. If you trust the other, name it yourself."));
  return g_steal_pointer (&to);
}

/* Go explains a refusal in a line of plain text. */
static GInputStream *
refuse_status (SoupMessage *message, const char *type, GInputStream *body, GCancellable *cancellable, GError **error)
{
  guint status = soup_message_get_status (message);
  char text[256] = "";

  if (g_strcmp0 (type, "text/plain") == 0)
    g_input_stream_read_all (body, text, sizeof text - 1, NULL, cancellable, NULL);

  g_autofree char *reason = g_strstrip (g_utf8_make_valid (text, (gssize) strcspn (text, "\r\n")));
  const char *remedy =
      status == SOUP_STATUS_NOT_FOUND ? _ (" The program must import net/http/pprof, and serve it at this address.")
      : status == SOUP_STATUS_UNAUTHORIZED ? _ (" Give a user and a password, as in http://USER:PASSWORD@HOST:6060.")
                                           : "";

  return SL_FAIL_NULL (error, SL_ERROR_READ, _ ("The server answered with the status %u (%s).%s"), status,
                       reason[0] != '\0' ? reason : soup_status_get_phrase (status), remedy);
}

GInputStream *
sl_http_get (GUri *uri, guint patience, GCancellable *cancellable, GError **error)
{
  g_autoptr (GProxyResolver) no_proxy = g_simple_proxy_resolver_new (NULL, NULL);
  g_autoptr (SoupSession) session =
      soup_session_new_with_options ("proxy-resolver", no_proxy, "timeout", patience, "user-agent", "Spanlight", NULL);
  g_autoptr (GUri) next = g_uri_ref (uri);

  for (guint n_redirects = 0; next != NULL && n_redirects <= MOST_REDIRECTS; n_redirects++)
    {
      g_autoptr (SoupMessage) message = message_new (next, uri);
      g_autoptr (GInputStream) body = soup_session_send (session, message, cancellable, error);
      const char *type = soup_message_headers_get_content_type (soup_message_get_response_headers (message), NULL);

      if (body == NULL)
        return NULL;
      g_clear_pointer (&next, g_uri_unref);
      if (SOUP_STATUS_IS_REDIRECTION (soup_message_get_status (message)))
        next = find_redirect (message, error);
      else if (soup_message_get_status (message) != SOUP_STATUS_OK)
        return refuse_status (message, type, body, cancellable, error);
      else if (type != NULL && g_ascii_strcasecmp (type, "text/html") == 0)
        return SL_FAIL_NULL (error, SL_ERROR_READ,
                             _ ("The server sent a page of HTML, and no recording. Name the port on which the program "
                                "serves net/http/pprof, which is often 6060."));
      else
        {
          g_object_set_data_full (G_OBJECT (body), "session", g_object_ref (session), g_object_unref);
          return g_steal_pointer (&body);
        }
    }
  return next == NULL ? NULL : SL_FAIL_NULL (error, SL_ERROR_READ, _ ("The server redirects again and again."));
}

#else

GInputStream *
sl_http_get (GUri *uri, guint patience, GCancellable *cancellable, GError **error)
{
  return SL_FAIL_NULL (error, SL_ERROR_ABSENT,
                       _ ("This Spanlight was built without HTTP. Fetch the trace with curl, and pipe it in."));
}

#endif
