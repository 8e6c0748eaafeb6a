#include "io/sl-stream.h"

typedef struct
{
  SlStream parent;
  GInputStream *input;
} Input;

static gssize
input_read (SlStream *stream, void *buffer, gsize size, GCancellable *cancellable, GError **error)
{
  return g_input_stream_read (((Input *) stream)->input, buffer, size, cancellable, error);
}

static void
input_free (SlStream *stream)
{
  g_object_unref (((Input *) stream)->input);
  g_free (stream);
}

SlStream *
sl_stream_new_for_input (GInputStream *input)
{
  Input *self = g_new0 (Input, 1);

  self->parent = (SlStream){ input_read, input_free, -1, .is_live = TRUE };
  self->input = input;
  return &self->parent;
}
