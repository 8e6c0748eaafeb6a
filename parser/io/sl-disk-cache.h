/* What is kept of traces in the user's cache folder, so that a second opening need not read them.
 *
 * Each thing is a file of its own, which appears whole and never changes, so any number of programs may share the
 * folder without locks. All of it is disposable: what cannot be kept or found is simply worked out again. */

#pragma once

#include "io/sl-block-file.h"

#define SL_DISK_CACHE_DEFAULT_LIMIT ((guint64) 2000 * 1000 * 1000)
#define SL_DISK_CACHE_MAX_FILES 1000

/* One trace's part of the folder. */
typedef struct _SlDiskCache SlDiskCache;

char *sl_disk_cache_dup_folder (void);

/* Things are found by @paths, which end in a NULL, by @variant and by their names. They are taken only if @identity,
 * the program's sources and its language are as they were. Past @limit bytes in all, those used longest ago go. */
SlDiskCache *sl_disk_cache_new (const char *const *paths, const char *variant, const char *identity, guint64 limit);
/* The same trace's things of another variant. */
SlDiskCache *sl_disk_cache_new_variant (const SlDiskCache *self, const char *variant);
void sl_disk_cache_free (SlDiskCache *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlDiskCache, sl_disk_cache_free)

/* @blocks, to which @head may refer, may be NULL. */
void sl_disk_cache_put (SlDiskCache *self, const char *name, const GString *head, SlBlockFile *blocks);
/* It reads only the end of the thing, which may yet prove damaged. */
gboolean sl_disk_cache_has (SlDiskCache *self, const char *name);

/* Returns the head and sets @blocks, or returns NULL if the thing is absent, stale or damaged in any byte. */
GBytes *sl_disk_cache_get (SlDiskCache *self, const char *name, SlBlockFile **blocks);

typedef struct
{
  char *trace; /* for display; empty for files that do not tell */
  guint64 size;
  gint64 last_use; /* in seconds since 1970 */
} SlDiskCacheUse;

/* SlDiskCacheUse for each trace, the latest first. */
GArray *sl_disk_cache_list (void);
guint64 sl_disk_cache_add_up (const GArray *uses);
gboolean sl_disk_cache_clear (GError **error);
