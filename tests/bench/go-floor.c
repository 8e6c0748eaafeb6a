/* The least that reading a Go trace costs on one core: every number decoded once, and nothing checked or kept. It
 * prints the number of events. */

#include <fcntl.h>

#include "formats/go/sl-go-walk.h"

int
main (int argc, char **argv)
{
  static guint8 bytes[GO_WALK_BUFFER_SIZE];
  g_autoptr (SlSource) source = sl_source_new_for_file (argc == 2 ? open (argv[1], O_RDONLY) : -1, 0);
  guint64 n_events = 0, sum = 0;
  gboolean is_sound = TRUE;
  GoBatch batch;

  for (guint64 offset = GO_HEADER_SIZE; go_batch_read (source, offset, &batch, NULL, NULL) == GO_READ_OK;
       offset = batch.offset + batch.size)
    if (go_batch_has_events (&batch) && sl_source_read_exactly (source, batch.offset, bytes, batch.size, NULL))
      for (const guint8 *at = bytes; at < bytes + batch.size; n_events++)
        for (int left = go_event_specs[*at++].n_arguments; left >= 0; left--)
          sum += go_read_padded_varint (&at, &is_sound);
  g_print ("%" G_GUINT64_FORMAT "\n", n_events);
  return sum == 0 || !is_sound;
}
