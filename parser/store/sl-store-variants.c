/* A link is kept for each set of options, which is a variant. The cache folder also has a list of a trace's variants,
 * so that one question can use what was read for another. Programs that add to it at once may lose an entry, which
 * costs only time. */

#include "store/sl-store-private.h"

#define LIST_NAME "variants"
#define MOST_VARIANTS 32
/* For a time that is more than this share of the trace, a link of its own costs little more, and decodes faster. */
#define NARROW_SHARE 0.125
/* A time is short enough for segments of any size if it holds no more than so many of the largest that were allowed. */
#define MOST_SMALL_SEGMENTS 4

typedef struct
{
  guint64 segment_size;
  guint kinds;
  gboolean wants_rows;
  gboolean infers_jobs;
  gboolean has_all_labels;
  SlRange time;
  guint64 n_bytes;
  GStrv label_keys; /* NULL if it has all */
} Variant;

static void
variant_clear (gpointer data)
{
  g_strfreev (((Variant *) data)->label_keys);
}

/* It borrows the label keys. */
static Variant
variant_of (const SlStore *store)
{
  const SlStoreOptions *options = &store->options;

  return (Variant){ options->segment_size,       options->kinds,
                    store->wants_rows,           options->infers_jobs,
                    options->label_keys == NULL, .label_keys = (GStrv) options->label_keys };
}

/* A segment file is the same whatever will be asked. */
static char *
describe (const Variant *self, const SlFormat *format)
{
  g_autofree char *keys = self->has_all_labels ? g_strdup ("") : g_strjoinv ("\n", self->label_keys);

  if (format->decoder == NULL)
    return g_strdup_printf ("%" G_GUINT64_FORMAT, self->segment_size);
  return g_strdup_printf ("%" G_GUINT64_FORMAT " %x %d %d %d%s", self->segment_size, self->kinds, self->wants_rows,
                          self->infers_jobs, self->has_all_labels, keys);
}

char *
sl_store_describe_variant (const SlStore *self)
{
  Variant own = variant_of (self);

  return describe (&own, self->format);
}

/* The list */

/* Variant, the latest first. */
static GArray *
list_variants (const SlStore *self)
{
  g_autoptr (SlDiskCache) common = sl_disk_cache_new_variant (self->disk_cache, "");
  g_autoptr (SlBlockFile) blocks = NULL;
  g_autoptr (GBytes) bytes = sl_disk_cache_get (common, LIST_NAME, &blocks);
  GArray *variants = g_array_new (FALSE, FALSE, sizeof (Variant));

  g_array_set_clear_func (variants, variant_clear);
  for (SlCursor in = bytes != NULL ? sl_cursor_for_bytes (bytes) : (SlCursor){ 0 }; sl_cursor_left (&in) > 0;)
    {
      g_autoptr (GStrvBuilder) keys = g_strv_builder_new ();
      Variant variant;

      sl_cursor_struct (&in, &variant);
      for (guint64 left = sl_cursor_varint (&in); left > 0; left--)
        g_strv_builder_add (keys, sl_cursor_text (&in));
      variant.label_keys = variant.has_all_labels ? NULL : g_strv_builder_end (keys);
      g_array_append_val (variants, variant);
    }
  return variants;
}

static void
put_variant (GString *out, const Variant *variant)
{
  guint n_keys = variant->has_all_labels ? 0 : g_strv_length (variant->label_keys);

  sl_put_struct (out, variant);
  sl_put_varint (out, n_keys);
  for (guint i = 0; i < n_keys; i++)
    sl_put_text (out, variant->label_keys[i]);
}

void
sl_store_list_variant (SlStore *self)
{
  g_autoptr (SlDiskCache) common = sl_disk_cache_new_variant (self->disk_cache, "");
  g_autoptr (GArray) variants = list_variants (self);
  g_autoptr (GString) out = g_string_new (NULL);
  g_autofree char *name = sl_store_describe_variant (self);
  Variant own = variant_of (self);

  own.time = sl_store_get_status (self).time;
  own.n_bytes = sl_store_get_status (self).n_bytes;
  put_variant (out, &own);
  for (guint i = 0; i < MIN (variants->len, MOST_VARIANTS - 1); i++)
    {
      g_autofree char *other = describe (&g_array_index (variants, Variant, i), self->format);

      if (!g_str_equal (other, name))
        put_variant (out, &g_array_index (variants, Variant, i));
    }
  sl_disk_cache_put (common, LIST_NAME, out, NULL);
}

static SlDiskCache *
cache_of (const SlStore *self, const Variant *variant)
{
  g_autofree char *name = describe (variant, self->format);

  return sl_disk_cache_new_variant (self->disk_cache, name);
}

/* Borrowing */

GBytes *
sl_store_borrow_answer (SlStore *self, const char *name)
{
  if (self->disk_cache == NULL || name == NULL)
    return NULL;

  g_autoptr (GArray) variants = list_variants (self);
  g_autoptr (SlBlockFile) blocks = NULL;
  GBytes *answer = sl_disk_cache_get (self->disk_cache, name, &blocks);

  for (guint i = 0; answer == NULL && i < variants->len; i++)
    {
      const Variant *variant = &g_array_index (variants, Variant, i);
      g_autoptr (SlDiskCache) cache = cache_of (self, variant);

      answer = variant->infers_jobs == self->options.infers_jobs ? sl_disk_cache_get (cache, name, &blocks) : NULL;
    }
  return answer;
}

static gboolean
has_all_of (const Variant *self, const Variant *wanted)
{
  if ((wanted->kinds & ~self->kinds) != 0 || wanted->wants_rows > self->wants_rows
      || wanted->infers_jobs != self->infers_jobs || wanted->has_all_labels > self->has_all_labels)
    return FALSE;
  for (guint i = 0; !self->has_all_labels && wanted->label_keys[i] != NULL; i++)
    if (!g_strv_contains ((const char *const *) self->label_keys, wanted->label_keys[i]))
      return FALSE;
  return TRUE;
}

static gboolean
is_complete (const Variant *self, const SlFormat *format)
{
  return self->kinds == format->kinds && self->wants_rows && self->has_all_labels;
}

static gboolean
serves (const Variant *self, const SlStore *store, const SlStoreOptions *asked)
{
  Variant wanted = variant_of (store);
  double share = asked->time != NULL ? (double) sl_range_overlap (*asked->time, self->time)
                                           / (double) MAX (self->time.to - self->time.from, 1)
                                     : 1;
  gboolean is_short =
      share <= NARROW_SHARE
      && (asked->most_segment_size == 0
          || share * (double) self->n_bytes <= (double) (MOST_SMALL_SEGMENTS * asked->most_segment_size));

  wanted.kinds = asked->kinds == SL_NO_KINDS ? 0 : wanted.kinds;
  if (!has_all_of (self, &wanted) || (asked->segment_size != 0 && asked->segment_size != self->segment_size))
    return FALSE;
  return is_short
         || (is_complete (self, store->format) && self->segment_size <= wanted.segment_size
             && 2 * self->segment_size >= wanted.segment_size);
}

SlStore *
sl_store_borrow_link (SlStore *self, const SlStoreOptions *asked)
{
  /* Reading the list at every opening keeps it in the folder for as long as the links. */
  g_autoptr (GArray) variants = list_variants (self);

  if (sl_store_has_kept_link (self))
    return NULL;
  for (guint i = 0; i < variants->len; i++)
    {
      const Variant *variant = &g_array_index (variants, Variant, i);
      SlStoreOptions options = *asked;

      if (!serves (variant, self, asked))
        continue;
      options.segment_size = variant->segment_size;
      options.kinds = variant->kinds;
      options.label_keys = (const char *const *) variant->label_keys;
      options.tells_tracks_apart = variant->wants_rows;

      g_autoptr (SlStore) other = sl_store_new (self->format, &options);
      Variant made = variant_of (other);

      other->disk_cache = cache_of (self, &made);
      if (sl_store_has_kept_link (other))
        return g_steal_pointer (&other);
    }
  return NULL;
}
