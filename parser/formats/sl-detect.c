#include "formats/common/sl-format.h"

#include <glib/gi18n-lib.h>

#include "formats/chrome/sl-chrome.h"
#include "formats/folded/sl-folded.h"
#include "formats/go/sl-go.h"
#include "formats/initcall/sl-initcall.h"
#include "formats/nettrace/sl-nettrace.h"
#include "formats/pprof/sl-pprof.h"
#include "formats/sl-foreign.h"
#include "formats/tracing/sl-tracing.h"
#include "formats/tslog/sl-tslog.h"

/* A text is given up if so much of it has not even a hint of a format. */
#define MAX_FOREIGN_TEXT ((guint64) 64 * 1024 * 1024)

/* Or if so much has none, and it resembles one. */
#define MAX_RESEMBLING_TEXT ((guint64) 1024 * 1024)
#define N_VOTING_LINES 100
/* A sorter's runs follow the size of segments, so that small traces can be made to have many. */
#define LEAST_RUN ((guint64) 4096)
#define MOST_RUN ((guint64) 8 * 1024 * 1024)

static const SlFormat *const formats[] = {
  &sl_go_format,    &sl_nettrace_format, &sl_tslog_format,   &sl_initcall_format,
  &sl_pprof_format, &sl_chrome_format,   &sl_tracing_format, &sl_folded_format,
};

char *
sl_format_list_offering (SlKind kind)
{
  GString *list = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (formats[i]->kinds & SL_KIND_BIT (kind))
      g_string_append_printf (list, "%s%s", list->len > 0 ? ", " : "", formats[i]->id);
  return g_string_free (list, FALSE);
}

const SlValue *
sl_format_find_any_value (const char *id)
{
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    for (const SlValue *value = formats[i]->values; value != NULL && value->id != NULL; value++)
      if (g_str_equal (value->id, id))
        return value;
  return NULL;
}

SlSorter *
sl_reading_new_sorter (const SlReading *self, gsize record_size)
{
  return sl_sorter_new (record_size, CLAMP (self->segment_size, LEAST_RUN / 4, MOST_RUN / 4) * 4, self->folder,
                        self->cancellable);
}

SlSegmentFileBuilder *
sl_reading_new_file_builder (const SlReading *self, SlLoadedTrace *loaded, const SlSegmentFileClass *class,
                             const SlTrackType *track_types)
{
  return sl_segment_file_builder_new (
      loaded, &(SlSegmentFileOptions){ class, track_types, self->sources[0], self->folder, self->segment_size });
}

/* The format that most of the first @n_lines resemble, or NULL. */
static const SlFormat *
elect (const guint *votes, guint64 n_lines)
{
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (votes[i] > MIN (n_lines, N_VOTING_LINES) / 2)
      return formats[i];
  return NULL;
}

/* The first format to find a record has the text, or else the first to find a hint, or else one that it resembles. */
static const SlFormat *
recognise_lines (SlLines *lines, SlEvidence *best)
{
  const SlFormat *hinted = NULL, *worded = NULL;
  guint votes[G_N_ELEMENTS (formats)] = { 0 };
  guint64 n_lines = 0;

  gboolean may_go_on = lines->stop_at == MAX_FOREIGN_TEXT;

  lines->longest = SL_MAX_STACK_LINE;
  *best = SL_EVIDENCE_NONE;
  while (sl_lines_next (lines))
    {
      gboolean is_comment = g_str_has_prefix (lines->text, "# "), is_voting = !is_comment && n_lines++ < N_VOTING_LINES,
               may_be_record = strlen (lines->text) <= SL_MAX_LINE;

      for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
        {
          SlEvidence evidence =
              formats[i]->recognise != NULL && may_be_record ? formats[i]->recognise (lines->text) : SL_EVIDENCE_NONE;

          *best = MAX (*best, evidence);
          if (evidence == SL_EVIDENCE_RECORD)
            return formats[i];
          const SlFormat **first = evidence == SL_EVIDENCE_HINT ? &hinted : &worded;

          if (evidence != SL_EVIDENCE_NONE && *first == NULL)
            {
              *first = formats[i];
              lines->stop_at = may_go_on ? G_MAXUINT64 : lines->stop_at;
            }
          votes[i] += is_voting && formats[i]->resembles != NULL && formats[i]->resembles (lines->text);
        }
      if (n_lines == N_VOTING_LINES && hinted == NULL && elect (votes, n_lines) != NULL)
        lines->stop_at = MIN (lines->stop_at, MAX_RESEMBLING_TEXT);
    }
  return hinted != NULL ? hinted : elect (votes, n_lines) != NULL ? elect (votes, n_lines) : worded;
}

/* Of the formats in JSON, the one whose first record is the earliest. @before becomes its offset. */
static gboolean
recognise_json (SlSource *source, guint64 *before, const SlFormat **format, GCancellable *cancellable, GError **error)
{
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      g_auto (SlJsonStream) stream = { 0 };

      if (formats[i]->find_record == NULL)
        continue;
      sl_json_stream_init (&stream, source, cancellable);
      stream.stop_at = *before;

      gint64 offset = formats[i]->find_record (&stream);
      if (!sl_json_stream_check (&stream, error))
        return FALSE;
      if (offset >= 0)
        {
          *before = (guint64) offset;
          *format = formats[i];
        }
    }
  return TRUE;
}

/* A boot's console can show a service's JSON, and a log in JSON can quote a kernel, so the first record decides. */
static gboolean
recognise_text (SlSource *source, const SlFormat **format, gboolean *has_record, GCancellable *cancellable,
                GError **error)
{
  g_auto (SlLines) lines = { 0 };
  guint64 before = MAX_RESEMBLING_TEXT;
  SlEvidence evidence;

  *format = NULL;
  if (!recognise_json (source, &before, format, cancellable, error))
    return FALSE;

  sl_lines_init (&lines, source, NULL, cancellable);
  lines.stop_at = *format != NULL ? before : MAX_FOREIGN_TEXT;

  const SlFormat *by_lines = recognise_lines (&lines, &evidence);
  *has_record = *format != NULL || evidence == SL_EVIDENCE_RECORD;
  if (*format == NULL || evidence == SL_EVIDENCE_RECORD)
    *format = by_lines;

  before = MAX_FOREIGN_TEXT;
  if (*format == NULL && !recognise_json (source, &before, format, cancellable, error))
    return FALSE;
  *has_record |= *format != by_lines;
  /* JSON has no limit on lines, and the other readers will meet it themselves. */
  if (*format != NULL || sl_lines_check (&lines, error))
    return TRUE;
  if (error != NULL && g_error_matches (*error, SL_ERROR, SL_ERROR_LIMIT))
    g_prefix_error (error, _ ("No trace in a known format was found. "));
  return FALSE;
}

static void
refuse (SlSource *source, gsize size, GError **error)
{

  if (sl_source_get_damage (source) != NULL)
    g_set_error (error, SL_ERROR, SL_ERROR_READ, _ ("%s No trace can be read from it. Copy or record it again."),
                 sl_source_get_damage (source));
  else if (size == 0)
    g_set_error (error, SL_ERROR, SL_ERROR_UNKNOWN_FORMAT,
                 _ ("The file is empty. Record the trace again, and let the program finish writing it."));
  else
    g_set_error (error, SL_ERROR, SL_ERROR_UNKNOWN_FORMAT,
                 _ ("This is not a trace in a format that Spanlight knows. If it is text, it must be UTF-8."));
}

const SlFormat *
sl_format_detect (SlSource *source, char **version, GCancellable *cancellable, GError **error)
{
  g_autofree guint8 *head = g_malloc (SL_FOREIGN_HEAD_SIZE);
  gssize size = sl_source_read (source, 0, head, SL_FOREIGN_HEAD_SIZE, cancellable, error);

  if (size < 0)
    return NULL;
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    {
      GError *refusal = NULL;
      *version = formats[i]->probe != NULL ? formats[i]->probe (head, MIN ((gsize) size, SL_FORMAT_HEAD_SIZE), &refusal)
                                           : NULL;
      if (*version != NULL)
        return formats[i];
      if (refusal != NULL)
        {
          g_propagate_error (error, refusal);
          return NULL;
        }
    }
  const SlFormat *format = NULL;
  g_autoptr (GError) failure = NULL;
  gboolean has_record = FALSE, is_read = recognise_text (source, &format, &has_record, cancellable, &failure);

  /* Much that is foreign has hints of a format, resembles one, or is past the limits of one. */
  if (!has_record && (is_read || g_error_matches (failure, SL_ERROR, SL_ERROR_LIMIT))
      && sl_foreign_refuse (head, (gsize) size, error))
    return NULL;
  if (!is_read)
    g_propagate_error (error, g_steal_pointer (&failure));
  else if (format == NULL)
    refuse (source, (gsize) size, error);
  return is_read ? format : NULL;
}
