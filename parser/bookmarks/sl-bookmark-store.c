#include "bookmarks/sl-bookmark-store.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <sys/file.h>
#include <unistd.h>

#include "bookmarks/sl-bookmark-file.h"

/* So many first bytes name a trace. */
#define HEAD_SIZE ((gsize) 256 * 1024)

/* Fewer could be the beginning of many traces, and name only a trace that has no more. */
#define LEAST_PREFIX 256

struct _SlBookmarkStore
{
  char *folder;
  GPtrArray *heads; /* GBytes, of each file of the trace */
  guint64 tick_rate;
  SlBookmarks pages;
};

/* One group is replaced, or removed if there is nothing to put. */
typedef struct
{
  const char *group;
  void (*put) (GKeyFile *file, const char *group, gconstpointer data, guint64 tick_rate);
  gconstpointer data;
} Change;

char *
sl_bookmark_store_dup_folder (void)
{
  return g_build_filename (g_get_user_data_dir (), "spanlight", "marks", NULL);
}

static void
pages_clear (SlBookmarks *self)
{
  sl_vec_clear (&self->marks);
  sl_vec_clear (&self->pins);
  g_clear_pointer (&self->view.groups[0], g_strfreev);
  g_clear_pointer (&self->view.groups[1], g_strfreev);
  g_clear_pointer (&self->texts, g_string_chunk_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlBookmarks, pages_clear)

SlBookmarkStore *
sl_bookmark_store_new (const char *folder, GPtrArray *inputs, guint64 tick_rate, GCancellable *cancellable,
                       GError **error)
{
  g_autoptr (SlBookmarkStore) self = g_new (SlBookmarkStore, 1);
  g_autofree char *head = g_malloc (HEAD_SIZE);

  *self = (SlBookmarkStore){ g_strdup (folder), g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref),
                             tick_rate };
  for (guint i = 0; i < inputs->len; i++)
    {
      const char *path = sl_input_get_path (inputs->pdata[i]);

      /* A folder has no content of its own to be known by. */
      if (sl_input_is_folder (inputs->pdata[i]))
        {
          char *whole = g_canonicalize_filename (path, NULL);

          g_ptr_array_add (self->heads, g_bytes_new_take (whole, strlen (whole) + 1));
          continue;
        }

      g_autoptr (SlSource) source = sl_input_open (inputs->pdata[i], NULL, cancellable, error);
      gssize size = source != NULL ? sl_source_read_some (source, 0, head, source->is_live ? LEAST_PREFIX : HEAD_SIZE,
                                                          HEAD_SIZE, cancellable, error)
                                   : -1;

      if (size < 0)
        return NULL;
      g_ptr_array_add (self->heads, g_bytes_new (head, (gsize) size));
    }
  return g_steal_pointer (&self);
}

void
sl_bookmark_store_free (SlBookmarkStore *self)
{
  pages_clear (&self->pages);
  g_ptr_array_unref (self->heads);
  g_free (self->folder);
  g_free (self);
}

static int
compare_heads (gconstpointer a, gconstpointer b)
{
  return g_bytes_compare (*(GBytes *const *) a, *(GBytes *const *) b);
}

void
sl_bookmark_store_combine (SlBookmarkStore *self)
{
  g_autoptr (GChecksum) sum = g_checksum_new (G_CHECKSUM_SHA256);

  g_ptr_array_sort (self->heads, compare_heads);
  for (guint i = 0; i < self->heads->len; i++)
    g_checksum_update (sum, g_bytes_get_data (self->heads->pdata[i], NULL),
                       (gssize) g_bytes_get_size (self->heads->pdata[i]));
  g_ptr_array_set_size (self->heads, 0);
  g_ptr_array_add (self->heads, g_bytes_new (g_checksum_get_string (sum), strlen (g_checksum_get_string (sum))));
}

const SlBookmarks *
sl_bookmark_store_peek (const SlBookmarkStore *self)
{
  return &self->pages;
}

/* Finding the files */

static char *
name_prefix (GBytes *head, gsize size)
{
  g_autofree char *digest = g_compute_checksum_for_data (G_CHECKSUM_SHA256, g_bytes_get_data (head, NULL), size);

  return g_strdup_printf ("%06" G_GSIZE_FORMAT "-%s.ini", size, digest);
}

static void
add_names (GBytes *head, GDir *folder, GPtrArray *names)
{
  g_autofree char *whole = name_prefix (head, g_bytes_get_size (head));

  g_dir_rewind (folder);
  for (const char *name; (name = g_dir_read_name (folder)) != NULL;)
    {
      guint64 size = g_ascii_strtoull (name, NULL, 10);
      g_autofree char *part = size >= LEAST_PREFIX && size < g_bytes_get_size (head) ? name_prefix (head, size) : NULL;

      if (g_str_equal (name, part != NULL ? part : whole)
          && !g_ptr_array_find_with_equal_func (names, name, g_str_equal, NULL))
        g_ptr_array_add (names, g_strdup (name));
    }
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

/* There is more than one only if windows saw a growing trace at different lengths. The first is seen by all of them. */
static GPtrArray *
list_names (const SlBookmarkStore *self)
{
  GPtrArray *names = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GDir) folder = g_dir_open (self->folder, 0, NULL);

  for (guint i = 0; folder != NULL && i < self->heads->len; i++)
    add_names (self->heads->pdata[i], folder, names);
  g_ptr_array_sort (names, compare_names);
  return names;
}

/* Reading */

static int
compare_marks (const void *a, const void *b)
{
  const SlBookmark *x = a, *y = b;

  return x->time.from != y->time.from ? SL_COMPARE (x->time.from, y->time.from) : strcmp (x->id, y->id);
}

/* Returns a GKeyFile for each of @names. */
static GPtrArray *
load (SlBookmarkStore *self, const GPtrArray *names, GError **error)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func ((GDestroyNotify) g_key_file_unref);
  g_auto (SlBookmarks) pages = { .texts = g_string_chunk_new (1024) };

  for (guint i = 0; i < names->len; i++)
    {
      g_autofree char *path = g_build_filename (self->folder, names->pdata[i], NULL);
      g_autofree char *shown = g_filename_display_name (path);
      g_autoptr (GError) fault = NULL;

      g_ptr_array_add (files, g_key_file_new ());
      if (g_key_file_load_from_file (files->pdata[i], path, G_KEY_FILE_KEEP_COMMENTS | G_KEY_FILE_KEEP_TRANSLATIONS,
                                     &fault)
          && sl_bookmark_file_parse (files->pdata[i], self->tick_rate, &pages, &fault))
        continue;
      return SL_FAIL_NULL (
          error, SL_ERROR_READ,
          _ ("This trace's marks cannot be read, and no new ones are kept: %s. Their file is left as it is: %s"),
          fault->message, shown);
    }

  SlBookmarks old = self->pages;

  sl_vec_sort (&pages.marks, compare_marks);
  self->pages = pages;
  pages = old;
  return g_steal_pointer (&files);
}

gboolean
sl_bookmark_store_read (SlBookmarkStore *self, GError **error)
{
  g_autoptr (GPtrArray) names = list_names (self);
  g_autoptr (GPtrArray) files = load (self, names, error);

  return files != NULL;
}

/* Changing */

static gboolean
fail_to_keep (const char *reason, GError **error)
{
  return SL_FAIL (error, SL_ERROR_WRITE, _ ("Marks and pins cannot be kept: %s."), reason);
}

static gboolean
save (const SlBookmarkStore *self, const char *name, GKeyFile *file, GError **error)
{
  g_autofree char *path = g_build_filename (self->folder, name, NULL);
  g_autofree char *text = g_key_file_to_data (file, NULL, NULL);
  g_autoptr (GError) fault = NULL;

  return g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, &fault)
         || fail_to_keep (fault->message, error);
}

/* The change may borrow from the pages, so it is read against a bookmark store of its own. */
static gboolean
apply_locked (const SlBookmarkStore *self, const Change *change, GError **error)
{
  SlBookmarkStore fresh = { self->folder, self->heads, self->tick_rate };
  g_autoptr (GPtrArray) names = list_names (self);
  g_autoptr (GPtrArray) files = load (&fresh, names, error);

  pages_clear (&fresh.pages);
  if (files == NULL)
    return FALSE;
  if (files->len == 0)
    {
      g_ptr_array_add (names, name_prefix (self->heads->pdata[0], g_bytes_get_size (self->heads->pdata[0])));
      g_ptr_array_add (files, sl_bookmark_file_new ());
    }

  for (guint i = 0; i < files->len; i++)
    {
      gboolean is_put = i == 0 && change->put != NULL;

      if (is_put)
        change->put (files->pdata[i], change->group, change->data, self->tick_rate);
      if ((is_put || g_key_file_remove_group (files->pdata[i], change->group, NULL))
          && !save (self, names->pdata[i], files->pdata[i], error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
apply (SlBookmarkStore *self, const Change *change, GError **error)
{
  int folder =
      g_mkdir_with_parents (self->folder, 0700) == 0 ? open (self->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
  gboolean is_done = folder >= 0 && flock (folder, LOCK_EX) == 0 ? apply_locked (self, change, error)
                                                                 : fail_to_keep (g_strerror (errno), error);

  if (folder >= 0)
    close (folder);
  return is_done && sl_bookmark_store_read (self, error);
}

gboolean
sl_bookmark_store_put_mark (SlBookmarkStore *self, const SlBookmark *mark, GError **error)
{
  g_autofree char *group = sl_bookmark_file_name_mark (mark->id);

  return apply (self, &(Change){ group, sl_bookmark_file_put_mark, mark }, error);
}

gboolean
sl_bookmark_store_remove_mark (SlBookmarkStore *self, const char *id, GError **error)
{
  g_autofree char *group = sl_bookmark_file_name_mark (id);

  return apply (self, &(Change){ group, NULL, NULL }, error);
}

gboolean
sl_bookmark_store_pin (SlBookmarkStore *self, const char *row, gboolean is_pinned, GError **error)
{
  g_autofree char *group = sl_bookmark_file_name_pin (row);

  return apply (self, &(Change){ group, is_pinned ? sl_bookmark_file_put_pin : NULL, row }, error);
}

gboolean
sl_bookmark_store_put_view (SlBookmarkStore *self, const SlSavedView *view, GError **error)
{
  return apply (self, &(Change){ SL_BOOKMARK_FILE_VIEW_GROUP, sl_bookmark_file_put_view, view }, error);
}

/* Corrections of clocks */

static SlBookmarkStore *
open_for_input (SlInput *input, GError **error)
{
  g_autofree char *folder = sl_bookmark_store_dup_folder ();
  g_autoptr (GPtrArray) inputs = g_ptr_array_new ();

  g_ptr_array_add (inputs, input);
  return sl_bookmark_store_new (folder, inputs, 0, NULL, error);
}

gint64
sl_correction_recall (SlInput *input)
{
  g_autoptr (SlBookmarkStore) self = open_for_input (input, NULL);

  return self != NULL && sl_bookmark_store_read (self, NULL) ? self->pages.correction : 0;
}

gboolean
sl_correction_remember (SlInput *input, gint64 ns, GError **error)
{
  g_autoptr (SlBookmarkStore) self = open_for_input (input, error);

  return self != NULL
         && apply (self,
                   &(Change){ SL_BOOKMARK_FILE_CLOCK_GROUP, ns != 0 ? sl_bookmark_file_put_correction : NULL, &ns },
                   error);
}
