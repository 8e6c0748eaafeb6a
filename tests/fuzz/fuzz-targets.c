/* The table of targets, and those that take something other than a trace. */

#include "fuzz/fuzz-targets.h"

#include "formats/chrome/sl-chrome.h"

#include <glib/gstdio.h>

#include "analysis/stats/sl-requirement.h"
#include "io/sl-disk-cache.h"
#include "io/text/sl-json.h"
#include "support/answers.h"
#include "support/bytes-source.h"
#include "support/fixtures.h"
#include "text/sl-humanize.h"
#include "text/sl-parse-units.h"

static GBytes *
get_go_trace (void)
{
  static GPtrArray *fixtures;

  fixtures = fixtures != NULL ? fixtures : list_fixtures ("go");
  return fixtures->pdata[0];
}

static const char *
get_go_path (void)
{
  static char *path;

  return path = path != NULL ? path : save_bytes ("fuzzed.trace", get_go_trace ());
}

static void
write_file (const char *path, const void *data, gsize size)
{
  g_unlink (path);
  g_assert_true (
      g_file_set_contents_full (path, size > 0 ? data : "", (gssize) size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

static char *
dup_largest_file (const char *folder)
{
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  char *largest = NULL;
  goffset most = -1;

  for (const char *name; (name = g_dir_read_name (dir)) != NULL;)
    {
      g_autofree char *path = g_build_filename (folder, name, NULL);
      GStatBuf status;

      g_assert_cmpint (g_stat (path, &status), ==, 0);
      if (status.st_size <= most)
        continue;
      most = status.st_size;
      g_free (largest);
      largest = g_steal_pointer (&path);
    }
  return largest;
}

/* What the tokenizer has passed over, it must be able to go through. */
static void
walk (const SlJsonValue *value, guint depth)
{
  g_autofree char *text = sl_json_dup_text (value);
  SlJson json = sl_json_inside (value, value->type == SL_JSON_ARRAY ? SL_JSON_ARRAY : SL_JSON_OBJECT);
  SlJsonValue key, inner;

  g_assert_true (g_utf8_validate (text, -1, NULL));
  sl_json_read_fixed (value, (int) (value->size % 10), &(gint64){ 0 });
  if (value->type < SL_JSON_ARRAY || depth == 20)
    return;
  while (value->type == SL_JSON_ARRAY ? sl_json_next_element (&json, &inner)
                                      : sl_json_next_member (&json, &key, &inner))
    walk (&inner, depth + 1);
  g_assert_cmpint (json.fault, ==, SL_JSON_SOUND);
}

/* A sound value then becomes a slice's arguments. */
static void
fuzz_json (const guint8 *data, gsize size)
{
  g_autofree char *text = g_malloc0 (size + SL_JSON_PADDING);
  SlJson json = sl_json (size > 0 ? memcpy (text, data, size) : text, size);
  SlJsonValue value = sl_json_read (&json);

  if (json.fault != SL_JSON_SOUND)
    return;
  walk (&value, 0);

  g_autoptr (GString) trace = g_string_new ("[{\"ph\":\"X\",\"name\":\"a\",\"ts\":1,\"dur\":2,\"args\":");

  g_string_append (g_string_append_len (trace, text, json.at - text), "}]");
  fuzz_trace ((const guint8 *) trace->str, trace->len);
}

/* All that a user types: a search, a rule for workloads, a grouping, a budget, a time or a size. */
static void
fuzz_query (const guint8 *data, gsize size)
{
  static SlStore *store;
  g_autofree char *text = g_utf8_make_valid (size > 0 ? (const char *) data : "", (gssize) size);
  g_autoptr (SlQuery) query = sl_query_new ();
  g_autoptr (SlRule) rule = sl_rule_parse (text, NULL);
  SlRequirement *requirement = sl_requirement_parse (text, NULL);
  SlRange fault = { 0 };

  store = store != NULL ? store : open_bytes (get_go_trace (), &(SlStoreOptions){ .jobs = 1, .no_cache = TRUE });
  sl_parse_instant (text, G_GINT64_CONSTANT (1700000000000000000), &(gint64){ 0 }, NULL);
  sl_parse_duration (text, &(gint64){ 0 }, NULL);
  sl_parse_size (text, &(guint64){ 0 }, NULL);
  sl_parse_rate (text, &(guint64){ 0 }, NULL);
  if (!sl_query_parse_by (query, text, NULL))
    sl_query_parse_by (query, "workload,name", NULL);
  if (rule != NULL)
    sl_query_set_workload (query, rule);
  query->filter = sl_filter_parse (text, &fault, NULL);
  g_assert_true (fault.from >= 0 && fault.to <= (gint64) strlen (text));

  g_autoptr (SlReducer) reducer = sl_stats_reducer_new (query);

  sl_pass_run (&(SlPass){ &reducer, 1 }, store, NULL, NULL);
  if (requirement != NULL)
    {
      g_autoptr (SlStats) stats = sl_stats_reducer_take (reducer);
      g_autoptr (GPtrArray) faults = g_ptr_array_new_with_free_func (g_free);

      sl_requirement_check (requirement, stats, faults);
      sl_requirement_free (requirement);
    }
  if (query->filter != NULL)
    fuzz_search (store, query->filter, query->workload);
}

/* An index is sealed to its trace's inode, so no seed can be one. The input alters a real one instead: its first byte
 * says how much to cut off the front, and the rest is laid over the end, where the footer is. */
static void
fuzz_index (const guint8 *data, gsize size)
{
  static const SlStoreOptions options = { .jobs = 1 };
  static char *expected, *path, *sound;
  static gsize sound_size;

  if (expected == NULL)
    {
      g_autoptr (SlStore) first = open_file (get_go_path (), &options);
      g_autofree char *folder = sl_disk_cache_dup_folder ();

      sl_disk_cache_clear (NULL);
      run_reducer (first, NULL);
      path = dup_largest_file (folder);
      g_assert_true (g_file_get_contents (path, &sound, &sound_size, NULL));
      expected = tell_stats (first, "region path");
    }

  g_autofree guint8 *bytes = g_memdup2 (sound, sound_size);
  gsize skip = size > 0 && data[0] > 127 ? (data[0] - 127) * sound_size / 128 : 0;

  for (gsize i = 1; i < size && i <= sound_size; i++)
    bytes[sound_size - i] ^= data[i];
  sl_disk_cache_clear (NULL);
  write_file (path, bytes + skip, sound_size - skip);

  g_autoptr (SlStore) store = open_file (get_go_path (), &options);

  g_assert_cmpint (sl_store_get_status (store).is_restored, ==, skip == 0 && memcmp (bytes, sound, sound_size) == 0);
  assert_stats (store, "region path", expected);
  fuzz_examine (store, size, NULL);
}

/* A file that is understood keeps its marks through a change, and one that is not is left alone. */
static void
fuzz_marks (const guint8 *data, gsize size)
{
  static SlStore *store;
  static char *path;
  g_autoptr (GPtrArray) inputs = sl_inputs_new ((const char *const[]){ get_go_path (), NULL });
  g_autofree char *folder = sl_bookmark_store_dup_folder (), *after = NULL;
  g_autoptr (SlBookmarkStore) bookmarks = sl_bookmark_store_new (folder, inputs, size % 3 * 1000000007, NULL, NULL);
  gsize size_after;

  if (store == NULL)
    {
      store = open_bytes (get_go_trace (), &(SlStoreOptions){ .jobs = 1, .no_cache = TRUE });
      g_assert_true (sl_bookmark_store_pin (bookmarks, "row", TRUE, NULL));
      path = dup_largest_file (folder);
    }
  write_file (path, data, size);
  if (!sl_bookmark_store_read (bookmarks, NULL))
    {
      g_assert_false (sl_bookmark_store_pin (bookmarks, "row", TRUE, NULL));
      g_assert_true (g_file_get_contents (path, &after, &size_after, NULL));
      g_assert_cmpmem (after, size_after, data, size);
      return;
    }

  guint n_marks = sl_bookmark_store_peek (bookmarks)->marks.len;

  g_assert_true (sl_bookmark_store_pin (bookmarks, "row", TRUE, NULL));
  g_assert_cmpuint (sl_bookmark_store_peek (bookmarks)->marks.len, ==, n_marks);
  fuzz_examine (store, size, sl_bookmark_store_peek (bookmarks));
}

/* Alone, such a file would be read as any other in Chrome's JSON. */
static void
fuzz_clang (const guint8 *data, gsize size)
{
  g_autoptr (GBytes) bytes = g_bytes_new (data, size);
  g_autoptr (SlStore) store = sl_store_open_source (bytes_source_new (bytes), &sl_clang_format,
                                                    &(SlStoreOptions){ .jobs = 1, .no_cache = TRUE }, NULL, NULL);

  if (store != NULL)
    fuzz_examine (store, size, NULL);
}

const FuzzTarget fuzz_targets[] = {
  { "perf", fuzz_trace },   { "cpuprofile", fuzz_trace }, { "ninja", fuzz_trace },   { "clang", fuzz_clang },
  { "otlp", fuzz_trace },   { "perfetto", fuzz_trace },   { "go", fuzz_trace },      { "nettrace", fuzz_trace },
  { "tslog", fuzz_trace },  { "initcall", fuzz_trace },   { "systemd", fuzz_trace }, { "pprof", fuzz_trace },
  { "folded", fuzz_trace }, { "chrome", fuzz_trace },     { "tracing", fuzz_trace }, { "json", fuzz_json },
  { "query", fuzz_query },  { "index", fuzz_index },      { "marks", fuzz_marks },   { NULL },
};
