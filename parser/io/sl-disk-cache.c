#include "io/sl-disk-cache.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <sys/stat.h>
#include <xxhash.h>

#include "base/sl-vec.h"
#include "io/sl-error.h"
#include "io/sl-output.h"
#include "sl-sources-sum.h"

#define SUFFIX ".index"
#define PIECE_SIZE ((gsize) 256 * 1024)

/* A file is its blocks, its head, its trace's path and this. The sum covers all before it. */
typedef struct
{
  guint64 blocks_size;
  guint64 head_size;
  guint64 trace_size;
  guint64 seal;
  guint64 sum;
} Footer;

struct _SlDiskCache
{
  char *folder;
  char *trace; /* the first path */
  char *others;
  char *variant;
  guint64 seal;
  guint64 limit;
};

char *
sl_disk_cache_dup_folder (void)
{
  return g_build_filename (g_get_user_cache_dir (), "spanlight", NULL);
}

SlDiskCache *
sl_disk_cache_new (const char *const *paths, const char *variant, const char *identity, guint64 limit)
{
  /* Heads are structures as they lie in memory, and hold texts for people. A terminal's locale often has another name
   * than the desktop's, so only its effects count: our translation, whose head this is, and GLib's way with numbers. */
  g_autofree char *number = g_format_size (1234567);
  g_autofree char *seal = g_strdup_printf ("%s\n%s\n%d\n%s\n%s", identity, SL_SOURCES_SUM, GLIB_SIZEOF_VOID_P,
                                           g_dgettext (GETTEXT_PACKAGE, ""), number);
  g_autofree char *here = g_get_current_dir ();
  GString *others = g_string_new (NULL);
  SlDiskCache *self = g_new (SlDiskCache, 1);

  for (const char *const *path = paths + 1; *path != NULL; path++)
    {
      g_autofree char *whole = g_canonicalize_filename (*path, here);

      g_string_append_c (g_string_append (others, whole), '\n');
    }
  *self = (SlDiskCache){ sl_disk_cache_dup_folder (),       g_canonicalize_filename (paths[0], here),
                         g_string_free (others, FALSE),     g_strdup (variant),
                         XXH3_64bits (seal, strlen (seal)), limit };
  return self;
}

SlDiskCache *
sl_disk_cache_new_variant (const SlDiskCache *self, const char *variant)
{
  return g_memdup2 (&(SlDiskCache){ g_strdup (self->folder), g_strdup (self->trace), g_strdup (self->others),
                                    g_strdup (variant), self->seal, self->limit },
                    sizeof *self);
}

void
sl_disk_cache_free (SlDiskCache *self)
{
  g_free (self->folder);
  g_free (self->trace);
  g_free (self->others);
  g_free (self->variant);
  g_free (self);
}

/* The folder */

typedef struct
{
  char *path;
  guint64 size;
  gint64 last_use; /* in nanoseconds */
} File;

static void
file_clear (gpointer file)
{
  g_free (((File *) file)->path);
}

static int
compare_uses (gconstpointer a, gconstpointer b)
{
  const File *x = a, *y = b;
  return x->last_use != y->last_use ? SL_COMPARE (y->last_use, x->last_use) : SL_COMPARE (y->size, x->size);
}

/* The latest first, and of those the largest, with any drafts that a killed program left. */
static GArray *
list_files (const char *folder)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  GArray *files = g_array_new (FALSE, FALSE, sizeof (File));
  struct stat status;

  g_array_set_clear_func (files, file_clear);
  for (const char *name; dir != NULL && (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);

      if ((g_str_has_suffix (name, SUFFIX) || g_str_has_prefix (name, SL_OUTPUT_DRAFT_PREFIX))
          && lstat (path, &status) == 0 && !S_ISDIR (status.st_mode))
        g_array_append_vals (files,
                             &(File){ g_steal_pointer (&path), (guint64) status.st_size,
                                      status.st_mtim.tv_sec * G_GINT64_CONSTANT (1000000000) + status.st_mtim.tv_nsec },
                             1);
    }
  g_array_sort (files, compare_uses);
  return files;
}

static void
trim (const SlDiskCache *self)
{
  g_autoptr (GArray) files = list_files (self->folder);
  guint64 total = 0;

  for (guint i = 0; i < files->len; i++)
    if ((total += g_array_index (files, File, i).size) > self->limit || i >= SL_DISK_CACHE_MAX_FILES)
      g_unlink (g_array_index (files, File, i).path);
}

/* One thing */

static char *
dup_path (const SlDiskCache *self, const char *name)
{
  g_autofree char *key = g_strjoin ("\n", self->trace, self->others, self->variant, name, NULL);
  XXH128_hash_t hash = XXH3_128bits (key, strlen (key));

  return g_strdup_printf ("%s/%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x" SUFFIX, self->folder,
                          (guint64) hash.high64, (guint64) hash.low64);
}

/* Adds the first @size bytes to @sum, and writes them to @out unless that is NULL. */
static gboolean
sum_blocks (SlSource *blocks, guint64 size, guint64 *sum, GOutputStream *out)
{
  g_autofree char *piece = g_malloc (PIECE_SIZE);

  for (guint64 done = 0; done < size; done += PIECE_SIZE)
    {
      gsize length = (gsize) MIN (size - done, PIECE_SIZE);

      if (!sl_source_read_exactly (blocks, done, piece, length, NULL)
          || (out != NULL && !g_output_stream_write_all (out, piece, length, NULL, NULL, NULL)))
        return FALSE;
      *sum = XXH3_64bits_withSeed (piece, length, *sum);
    }
  return TRUE;
}

/* It begins with the file's own name, or one thing could pass for another. */
static guint64
begin_sum (const char *path, const Footer *footer)
{
  const char *name = strrchr (path, '/');

  return XXH3_64bits_withSeed (footer, offsetof (Footer, sum), XXH3_64bits (name, strlen (name)));
}

void
sl_disk_cache_put (SlDiskCache *self, const char *name, const GString *head, SlBlockFile *blocks)
{
  Footer footer = { 0, head->len, strlen (self->trace), self->seal, 0 };
  SlSource *bytes = blocks != NULL ? sl_block_file_get_bytes (blocks, &footer.blocks_size) : NULL;
  g_autofree char *path = dup_path (self, name);

  if (footer.blocks_size + footer.head_size > self->limit || g_mkdir_with_parents (self->folder, 0700) != 0)
    return;

  /* Where it can be, the blocks' own file becomes the kept one. */
  g_autoptr (SlOutput) output =
      bytes != NULL ? sl_output_new_continuing (path, sl_block_file_get_descriptor (blocks)) : NULL;
  gboolean copies = output == NULL;

  if (copies)
    output = sl_output_new_disposable (path, NULL);

  GOutputStream *out = output != NULL ? sl_output_get_stream (output) : NULL;

  footer.sum = begin_sum (path, &footer);
  if (out == NULL || !sum_blocks (bytes, footer.blocks_size, &footer.sum, copies ? out : NULL))
    return;
  footer.sum =
      XXH3_64bits_withSeed (self->trace, footer.trace_size, XXH3_64bits_withSeed (head->str, head->len, footer.sum));

  GOutputVector rest[] = { { head->str, head->len }, { self->trace, footer.trace_size }, { &footer, sizeof footer } };

  if (g_output_stream_writev_all (out, rest, G_N_ELEMENTS (rest), NULL, NULL, NULL) && sl_output_commit (output, NULL))
    trim (self);
}

/* Returns NULL unless it is the user's own, and its footer fits its size. */
static SlBlockFile *
open_file (const char *path, Footer *footer)
{
  g_autofree char *folder = g_path_get_dirname (path);
  int fd = open (path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
  struct stat status;

  if (fd < 0)
    return NULL;

  guint64 size = fstat (fd, &status) == 0 && S_ISREG (status.st_mode) && status.st_uid == geteuid ()
                     ? (guint64) status.st_size
                     : 0;
  g_autoptr (SlBlockFile) file = sl_block_file_new_for_reading (fd, size, folder);
  SlSource *bytes = sl_block_file_get_bytes (file, &size);

  if (size < sizeof *footer || !sl_source_read_exactly (bytes, size - sizeof *footer, footer, sizeof *footer, NULL)
      || MAX (footer->blocks_size, footer->head_size) > size || footer->head_size > G_MAXINT32
      || footer->trace_size > PATH_MAX
      || footer->blocks_size + footer->head_size + footer->trace_size + sizeof *footer != size)
    return NULL;
  return g_steal_pointer (&file);
}

/* A NUL follows it. */
static char *
read_part (SlBlockFile *file, guint64 offset, guint64 size)
{
  g_autofree char *part = g_try_malloc0 ((gsize) size + 1);

  return part != NULL
                 && sl_source_read_exactly (sl_block_file_get_bytes (file, &(guint64){ 0 }), offset, part, (gsize) size,
                                            NULL)
             ? g_steal_pointer (&part)
             : NULL;
}

gboolean
sl_disk_cache_has (SlDiskCache *self, const char *name)
{
  g_autofree char *path = dup_path (self, name);
  Footer footer;
  g_autoptr (SlBlockFile) file = open_file (path, &footer);

  return file != NULL && footer.seal == self->seal;
}

GBytes *
sl_disk_cache_get (SlDiskCache *self, const char *name, SlBlockFile **blocks)
{
  g_autofree char *path = dup_path (self, name);
  Footer footer;
  g_autoptr (SlBlockFile) file = open_file (path, &footer);

  if (file == NULL || footer.seal != self->seal)
    return NULL;

  g_autofree char *head = read_part (file, footer.blocks_size, footer.head_size + footer.trace_size);
  guint64 sum = begin_sum (path, &footer);

  if (head == NULL || !sum_blocks (sl_block_file_get_bytes (file, &(guint64){ 0 }), footer.blocks_size, &sum, NULL)
      || XXH3_64bits_withSeed (head + footer.head_size, (gsize) footer.trace_size,
                               XXH3_64bits_withSeed (head, (gsize) footer.head_size, sum))
             != footer.sum)
    return NULL;
  utimensat (AT_FDCWD, path, NULL, 0);
  *blocks = g_steal_pointer (&file);
  return g_bytes_new_take (g_steal_pointer (&head), (gsize) footer.head_size);
}

/* For people */

static void
use_clear (gpointer use)
{
  g_free (((SlDiskCacheUse *) use)->trace);
}

static char *
dup_trace (const char *path)
{
  Footer footer;
  g_autoptr (SlBlockFile) file = open_file (path, &footer);
  g_autofree char *trace =
      file != NULL ? read_part (file, footer.blocks_size + footer.head_size, footer.trace_size) : NULL;

  return g_filename_display_name (trace != NULL ? trace : "");
}

GArray *
sl_disk_cache_list (void)
{
  g_autofree char *folder = sl_disk_cache_dup_folder ();
  g_autoptr (GArray) files = list_files (folder);
  GArray *uses = g_array_new (FALSE, FALSE, sizeof (SlDiskCacheUse));

  g_array_set_clear_func (uses, use_clear);
  for (guint i = 0; i < files->len; i++)
    {
      const File *file = &g_array_index (files, File, i);
      g_autofree char *trace = dup_trace (file->path);
      guint at = 0;

      while (at < uses->len && !g_str_equal (g_array_index (uses, SlDiskCacheUse, at).trace, trace))
        at++;
      if (at == uses->len)
        g_array_append_vals (uses, &(SlDiskCacheUse){ g_steal_pointer (&trace), 0, file->last_use / 1000000000 }, 1);
      g_array_index (uses, SlDiskCacheUse, at).size += file->size;
    }
  return uses;
}

guint64
sl_disk_cache_add_up (const GArray *uses)
{
  guint64 total = 0;

  for (guint i = 0; i < uses->len; i++)
    total += g_array_index (uses, SlDiskCacheUse, i).size;
  return total;
}

gboolean
sl_disk_cache_clear (GError **error)
{
  g_autofree char *folder = sl_disk_cache_dup_folder ();
  g_autoptr (GArray) files = list_files (folder);

  for (guint i = 0; i < files->len; i++)
    if (g_unlink (g_array_index (files, File, i).path) != 0 && errno != ENOENT)
      {
        const char *cause = g_strerror (errno);
        g_autofree char *name = g_filename_display_name (folder);

        return SL_FAIL (error, SL_ERROR_WRITE, _ ("The cache in %s cannot be cleared: %s."), name, cause);
      }
  return TRUE;
}
