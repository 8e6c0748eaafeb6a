#include "writers/packers.h"

#include <archive.h>
#include <archive_entry.h>
#include <zstd.h>

/* For headers and padding. */
#define ROOM 32768

GBytes *
pack_zstd (GBytes *plain)
{
  gsize capacity = ZSTD_compressBound (g_bytes_get_size (plain));
  char *packed = g_malloc (capacity);

  return g_bytes_new_take (
      packed, ZSTD_compress (packed, capacity, g_bytes_get_data (plain, NULL), g_bytes_get_size (plain), 1));
}

GBytes *
pack_archive (GBytes *plain, const char *const *names)
{
  static const char *const unnamed[] = { "", NULL };
  gsize size = g_bytes_get_size (plain), used;
  char *packed = g_malloc (3 * size + ROOM);
  struct archive *archive = archive_write_new ();

  (names != NULL ? archive_write_set_format_zip : archive_write_set_format_raw) (archive);
  if (names == NULL)
    archive_write_add_filter_gzip (archive);
  archive_write_open_memory (archive, packed, 3 * size + ROOM, &used);
  for (names = names != NULL ? names : unnamed; *names != NULL; names++)
    {
      struct archive_entry *entry = archive_entry_new ();
      archive_entry_set_pathname (entry, *names);
      archive_entry_set_filetype (entry, g_str_has_suffix (*names, "/") ? AE_IFDIR : AE_IFREG);
      archive_write_header (archive, entry);
      if (!g_str_has_suffix (*names, "/"))
        archive_write_data (archive, g_bytes_get_data (plain, NULL), size);
      archive_entry_free (entry);
    }
  archive_write_free (archive);
  return g_bytes_new_take (packed, used);
}

GBytes *
pack_gzip (GBytes *plain)
{
  return pack_archive (plain, NULL);
}

GBytes *
pack_zip (GBytes *plain)
{
  return pack_archive (plain, (const char *const[]){ "traces/", "traces/a.trace", "__MACOSX/._a.trace", NULL });
}
