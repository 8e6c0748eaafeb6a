#pragma once

/* The boots of the system that Spanlight runs on. It asks the system's own programs, with no shell and no privilege. */

#include "io/sl-stream.h"

/* Where a file's path is expected, this and a number stand for a boot: 0 for the present one, -1 for the one before. */
#define SL_SYSTEM_BOOT_PREFIX "boot:"
#define SL_PRESENT_BOOT SL_SYSTEM_BOOT_PREFIX "0"

/* A file of that name comes first. */
gboolean sl_system_boot_parse_path (const char *path, int *number);

/* What the system says of a boot, as one text. */
SlStream *sl_system_boot_gather (int number, GCancellable *cancellable, GError **error);

typedef struct
{
  int number;
  char began[sizeof "2027-01-01 07:31"];
} SlEarlierBoot;

/* SlEarlierBoot for those that the journal still has, the latest first. */
GArray *sl_system_boot_list_earlier (GCancellable *cancellable, GError **error);
