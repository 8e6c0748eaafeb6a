#include "io/sl-stream.h"

#include <gio/gunixinputstream.h>

typedef struct
{
  SlStream parent;
  GInputStream *input;
} Pipe;

static gssize
pipe_read (SlStream *stream, void *buffer, gsize size, GCancellable *cancellable, GError **error)
{
  return g_input_stream_read (((Pipe *) stream)->input, buffer, size, cancellable, error);
}

static void
pipe_free (SlStream *stream)
{
  g_object_unref (((Pipe *) stream)->input);
  g_free (stream);
}

SlStream *
sl_stream_new_for_pipe (int fd)
{
  Pipe *self = g_new0 (Pipe, 1);

  self->parent = (SlStream){ pipe_read, pipe_free, -1, NULL };
  self->input = g_unix_input_stream_new (fd, TRUE);
  return &self->parent;
}
