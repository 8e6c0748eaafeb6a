#include "model/sl-event.h"

static void
frame_clear (gpointer data)
{
  SlFrame *frame = data;

  g_free (frame->function);
  g_free (frame->file);
}

GArray *
sl_stack_new (void)
{
  GArray *frames = g_array_new (FALSE, FALSE, sizeof (SlFrame));

  g_array_set_clear_func (frames, frame_clear);
  return frames;
}
