#include "bookmarks/sl-bookmark-file.h"

#include <glib/gi18n-lib.h>

#include "io/sl-error.h"
#include <math.h>

#define HEAD_GROUP "Spanlight"
#define MARK_PREFIX "Mark "
#define PIN_PREFIX "Pin "

static const char *const group_keys[] = { "unfolded", "folded" };

/* It keeps the first fault, and reads on as if there were none. */
typedef struct
{
  GKeyFile *file;
  const char *group;
  guint64 tick_rate;
  GStringChunk *texts;
  GError *fault;
} Reader;

GKeyFile *
sl_bookmark_file_new (void)
{
  GKeyFile *file = g_key_file_new ();

  g_key_file_set_integer (file, HEAD_GROUP, "version", SL_BOOKMARK_FILE_VERSION);
  return file;
}

char *
sl_bookmark_file_name_mark (const char *id)
{
  return g_strconcat (MARK_PREFIX, id, NULL);
}

/* A group's name cannot hold every text. */
char *
sl_bookmark_file_name_pin (const char *row)
{
  g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA256, row, -1);

  return g_strdup_printf (PIN_PREFIX "%.16s", digest);
}

/* Writing */

static void
put_time (GKeyFile *file, const char *group, const char *key, SlRange time, guint64 tick_rate)
{
  g_autofree char *text = g_strdup_printf ("%" G_GINT64_FORMAT ";%" G_GINT64_FORMAT, time.from, time.to);

  if (sl_range_is_empty (time))
    g_key_file_remove_key (file, group, key, NULL);
  else
    g_key_file_set_value (file, group, key, text);
  if (tick_rate != 0)
    g_key_file_set_uint64 (file, group, "tick-rate", tick_rate);
}

void
sl_bookmark_file_put_mark (GKeyFile *file, const char *group, gconstpointer data, guint64 tick_rate)
{
  const SlBookmark *mark = data;

  put_time (file, group, "time", mark->time, tick_rate);
  g_key_file_set_string (file, group, "note", mark->note);
  g_key_file_set_string (file, group, "name", mark->name);
  g_key_file_set_string (file, group, "row", mark->row);
  g_key_file_set_integer (file, group, "lane", mark->lane);
}

void
sl_bookmark_file_put_pin (GKeyFile *file, const char *group, gconstpointer row, guint64 tick_rate)
{
  g_key_file_set_string (file, group, "row", row);
}

void
sl_bookmark_file_put_correction (GKeyFile *file, const char *group, gconstpointer ns, guint64 tick_rate)
{
  g_key_file_set_int64 (file, group, "correction", *(const gint64 *) ns);
}

void
sl_bookmark_file_put_view (GKeyFile *file, const char *group, gconstpointer data, guint64 tick_rate)
{
  const SlSavedView *view = data;

  g_key_file_set_string (file, group, "page", view->page);
  put_time (file, group, "time", view->view, tick_rate);
  put_time (file, group, "range", view->range, tick_rate);
  g_key_file_set_string (file, group, "row", view->top_row);
  g_key_file_set_string (file, group, "order", view->order);
  g_key_file_set_string (file, group, "colouring", view->colouring);
  g_key_file_set_string (file, group, "workload", view->workload);
  for (gsize i = 0; i < G_N_ELEMENTS (group_keys); i++)
    if (view->groups[i] != NULL)
      g_key_file_set_string_list (file, group, group_keys[i], (const char *const *) view->groups[i],
                                  g_strv_length (view->groups[i]));
}

/* Reading */

static gboolean
has (const Reader *self, const char *key)
{
  return g_key_file_has_key (self->file, self->group, key, NULL);
}

static GError **
place_for_fault (Reader *self)
{
  return self->fault == NULL ? &self->fault : NULL;
}

static const char *
read_text (Reader *self, const char *key)
{
  g_autofree char *text =
      has (self, key) ? g_key_file_get_string (self->file, self->group, key, place_for_fault (self)) : NULL;

  return g_string_chunk_insert (self->texts, text != NULL ? text : "");
}

static gint64
parse_number (Reader *self, const char *text, gint64 most)
{
  gint64 number = 0;

  g_ascii_string_to_signed (text, 10, -most, most, &number, place_for_fault (self));
  return number;
}

static gint64
read_number (Reader *self, const char *key, gint64 most)
{
  return has (self, key) ? parse_number (self, read_text (self, key), most) : 0;
}

static SlRange
read_time (Reader *self, const char *key)
{
  g_auto (GStrv) ends = g_strsplit (read_text (self, key), ";", 2);
  gint64 rate = read_number (self, "tick-rate", G_MAXINT64), times[2] = { 0 };

  for (guint i = 0; i < 2; i++)
    {
      times[i] = parse_number (self, i < g_strv_length (ends) ? ends[i] : "", 2 * SL_TIME_MAX);
      if (rate > 0 && self->tick_rate != 0 && (guint64) rate != self->tick_rate)
        times[i] = llround (CLAMP ((double) times[i] * (double) rate / (double) self->tick_rate, (double) -SL_TIME_MAX,
                                   (double) SL_TIME_MAX));
    }
  return (SlRange){ MIN (times[0], times[1]), MAX (times[0], times[1]) };
}

static void
read_view (Reader *self, SlSavedView *view)
{
  g_strfreev (view->groups[0]);
  g_strfreev (view->groups[1]);
  *view = (SlSavedView){ read_text (self, "page"),
                         read_time (self, "time"),
                         has (self, "range") ? read_time (self, "range") : SL_RANGE_EMPTY,
                         read_text (self, "row"),
                         read_text (self, "order"),
                         read_text (self, "colouring"),
                         read_text (self, "workload") };
  for (gsize i = 0; i < G_N_ELEMENTS (group_keys); i++)
    if (has (self, group_keys[i]))
      view->groups[i] =
          g_key_file_get_string_list (self->file, self->group, group_keys[i], NULL, place_for_fault (self));
}

static void
read_group (Reader *self, SlBookmarks *pages)
{
  if (g_str_has_prefix (self->group, MARK_PREFIX))
    *sl_vec_push (&pages->marks) =
        (SlBookmark){ g_string_chunk_insert (self->texts, self->group + strlen (MARK_PREFIX)),
                      read_time (self, "time"),
                      read_text (self, "note"),
                      read_text (self, "name"),
                      read_text (self, "row"),
                      (int) read_number (self, "lane", G_MAXINT16) };
  else if (g_str_has_prefix (self->group, PIN_PREFIX))
    *sl_vec_push (&pages->pins) = read_text (self, "row");
  else if (g_str_equal (self->group, SL_BOOKMARK_FILE_CLOCK_GROUP))
    pages->correction = read_number (self, "correction", SL_TIME_MAX);
  else if (g_str_equal (self->group, SL_BOOKMARK_FILE_VIEW_GROUP))
    read_view (self, &pages->view);
}

gboolean
sl_bookmark_file_parse (GKeyFile *file, guint64 tick_rate, SlBookmarks *pages, GError **error)
{
  Reader reader = { file, HEAD_GROUP, tick_rate, pages->texts, NULL };
  gint64 version = read_number (&reader, "version", G_MAXINT);
  g_auto (GStrv) groups = g_key_file_get_groups (file, NULL);

  if (reader.fault == NULL && version != SL_BOOKMARK_FILE_VERSION)
    return SL_FAIL (error, SL_ERROR_READ, "%s",
                    version > SL_BOOKMARK_FILE_VERSION ? _ ("It is from a newer version of Spanlight")
                                                       : _ ("It states no version"));

  for (char **group = groups; *group != NULL && reader.fault == NULL; group++)
    {
      reader.group = *group;
      read_group (&reader, pages);
    }
  if (reader.fault != NULL)
    g_propagate_prefixed_error (error, reader.fault, "[%s]: ", reader.group);
  return reader.fault == NULL;
}
