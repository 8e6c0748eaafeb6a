#include "io/sl-folder.h"

#include <glib/gi18n-lib.h>
#include <sys/stat.h>

/* Chromium's build has a few hundred thousand. */
#define MOST_ENTRIES 1000000

typedef struct
{
  gboolean (*is_wanted) (const char *name);
  gboolean descends;
  GQueue folders, linked; /* Those behind links come last, so that a file is found under its own path. */
  GHashTable *visited;
  GPtrArray *found;
  guint n_entries;
} Search;

static void
search_clear (Search *self)
{
  g_queue_clear_full (&self->folders, g_free);
  g_queue_clear_full (&self->linked, g_free);
  g_hash_table_unref (self->visited);
  g_clear_pointer (&self->found, g_ptr_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Search, search_clear)

static gboolean
is_new (Search *self, const struct stat *status)
{
  return g_hash_table_add (self->visited, g_strdup_printf ("%llx %llx", (unsigned long long) status->st_dev,
                                                           (unsigned long long) status->st_ino));
}

static int
compare_names (gconstpointer a, gconstpointer b)
{
  return strcmp (*(char *const *) a, *(char *const *) b);
}

static void
visit (Search *self, const char *folder, GDir *dir)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free);
  struct stat status;

  for (const char *name; self->n_entries <= MOST_ENTRIES && (name = g_dir_read_name (dir)) != NULL; self->n_entries++)
    g_ptr_array_add (names, g_strdup (name));
  g_ptr_array_sort (names, compare_names);
  for (guint i = 0; i < names->len; i++)
    {
      const char *name = names->pdata[i];
      g_autofree char *path = g_build_filename (folder, name, NULL);

      if (stat (path, &status) != 0)
        continue;
      if (S_ISDIR (status.st_mode) && self->descends && name[0] != '.')
        {
          GQueue *queue = g_file_test (path, G_FILE_TEST_IS_SYMLINK) ? &self->linked : &self->folders;

          g_queue_push_tail (queue, g_steal_pointer (&path));
        }
      else if (S_ISREG (status.st_mode) && self->is_wanted (name) && is_new (self, &status))
        g_ptr_array_add (self->found, g_steal_pointer (&path));
    }
}

GStrv
sl_folder_search (const char *folder, gboolean (*is_wanted) (const char *name), gboolean descends,
                  GCancellable *cancellable, GError **error)
{
  g_auto (Search)
      self = { is_wanted, descends, .visited = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
               .found = g_ptr_array_new_with_free_func (g_free) };
  struct stat status;

  for (g_queue_push_tail (&self.folders, g_strdup (folder)); self.folders.length + self.linked.length > 0;)
    {
      g_autofree char *next = g_queue_pop_head (self.folders.length > 0 ? &self.folders : &self.linked);
      g_autoptr (GDir) dir = stat (next, &status) == 0 && is_new (&self, &status) ? g_dir_open (next, 0, NULL) : NULL;

      if (dir != NULL)
        visit (&self, next, dir);
      else if (self.n_entries == 0)
        return SL_FAIL_NULL (error, SL_ERROR_READ, _ ("The folder cannot be read. Ask its owner for permission."));
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;
      if (self.n_entries > MOST_ENTRIES)
        return SL_FAIL_NULL (
            error, SL_ERROR_LIMIT,
            _ ("The folder holds more than a million files, which is the limit. Choose the build's own folder."));
    }
  g_ptr_array_add (self.found, NULL);
  return (GStrv) g_ptr_array_free (g_steal_pointer (&self.found), FALSE);
}
