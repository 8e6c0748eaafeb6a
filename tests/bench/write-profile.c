/* write-profile STACKS [odd]: a simulated CPU profile on standard output. */

#include "writers/pprof-writer.h"

#include <stdio.h>

int
main (int argc, char **argv)
{
  g_autoptr (GBytes) bytes = pprof_simulate (1, argc > 1 ? (guint) g_ascii_strtoull (argv[1], NULL, 10) : 0, argc > 2);

  return fwrite (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), 1, stdout) != 1;
}
