#include "support/pprof-server.h"

struct _PprofServer
{
  char *head;
  GBytes *body;
  ServerManner manner;
  GSocket *listener;
  guint16 port;
  GCancellable *stop;
  GThread *thread;
  _Atomic gboolean is_released;

  GMutex lock;
  GString *requests;
};

static void
send_chunk (GOutputStream *out, const char *bytes, gsize size)
{
  g_output_stream_printf (out, NULL, NULL, NULL, "%zx\r\n", size);
  g_output_stream_write_all (out, bytes, size, NULL, NULL, NULL);
  g_output_stream_printf (out, NULL, NULL, NULL, "\r\n");
}

static void
send_body (PprofServer *self, GOutputStream *out)
{
  gsize size;
  const char *bytes = g_bytes_get_data (self->body, &size);

  send_chunk (out, bytes, size / 2);
  while ((self->manner == SERVER_STALLS || self->manner == SERVER_AWAITS_PROFILE) && !self->is_released)
    g_usleep (1000);
  if (self->manner == SERVER_DIES)
    return;
  send_chunk (out, bytes + size / 2, size - size / 2);
  send_chunk (out, "", 0);
}

static void
answer (gpointer socket, gpointer data)
{
  PprofServer *self = data;
  g_autoptr (GSocketConnection) connection = g_socket_connection_factory_create_connection (socket);
  GOutputStream *out = g_io_stream_get_output_stream (G_IO_STREAM (connection));
  char request[4096] = "";

  /* That of TLS is no text, and has no end. */
  for (gssize size = 0, got = 1; got > 0 && strstr (request, "\r\n\r\n") == NULL && (size == 0 || request[0] == 'G');
       size += got)
    got = g_socket_receive (socket, request + size, sizeof request - 1 - (gsize) size, self->stop, NULL);
  g_mutex_lock (&self->lock);
  g_string_append (self->requests, request);
  g_mutex_unlock (&self->lock);

  gboolean is_beside = strstr (request, "/profile?") != NULL;

  if (is_beside && self->manner == SERVER_AWAITS_PROFILE)
    pprof_server_release (self);

  g_output_stream_printf (out, NULL, NULL, NULL,
                          "HTTP/1.1 %s\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n",
                          is_beside ? "200 OK" : self->head);
  if (is_beside)
    send_chunk (out, "", 0);
  else
    send_body (self, out);
  g_object_unref (socket);
}

static gpointer
serve (gpointer data)
{
  PprofServer *self = data;
  GThreadPool *pool = g_thread_pool_new (answer, self, 4, TRUE, NULL);

  for (GSocket *socket; (socket = g_socket_accept (self->listener, self->stop, NULL)) != NULL;)
    g_thread_pool_push (pool, socket, NULL);
  g_thread_pool_free (pool, FALSE, TRUE);
  return NULL;
}

PprofServer *
pprof_server_new (const char *head, GBytes *body, ServerManner manner)
{
  PprofServer *self = g_new (PprofServer, 1);
  g_autoptr (GSocketAddress) any_port = g_inet_socket_address_new_from_string ("127.0.0.1", 0);

  *self = (PprofServer){ g_strdup (head),
                         g_bytes_ref (body),
                         manner,
                         g_socket_new (G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, G_SOCKET_PROTOCOL_TCP, NULL),
                         .stop = g_cancellable_new (),
                         .requests = g_string_new (NULL) };
  g_mutex_init (&self->lock);
  g_assert_true (g_socket_bind (self->listener, any_port, FALSE, NULL) && g_socket_listen (self->listener, NULL));

  g_autoptr (GSocketAddress) own = g_socket_get_local_address (self->listener, NULL);

  self->port = g_inet_socket_address_get_port (G_INET_SOCKET_ADDRESS (own));
  self->thread = g_thread_new ("serve", serve, self);
  return self;
}

void
pprof_server_release (PprofServer *self)
{
  self->is_released = TRUE;
}

void
pprof_server_free (PprofServer *self)
{
  pprof_server_release (self);
  g_cancellable_cancel (self->stop);
  g_thread_join (self->thread);
  g_object_unref (self->listener);
  g_object_unref (self->stop);
  g_string_free (self->requests, TRUE);
  g_mutex_clear (&self->lock);
  g_bytes_unref (self->body);
  g_free (self->head);
  g_free (self);
}

guint16
pprof_server_get_port (const PprofServer *self)
{
  return self->port;
}

char *
pprof_server_dup_requests (PprofServer *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return g_strdup (self->requests->str);
}
