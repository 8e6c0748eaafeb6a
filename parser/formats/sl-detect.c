#include "formats/sl-detect.h"

#include <glib/gi18n-lib.h>

#include "formats/sl-foreign.h"

/* A text is given up if so much of it has not even a hint of a format. */
#define MAX_FOREIGN_TEXT ((guint64) 64 * 1024 * 1024)

/* Or if so much has none, and it resembles one. */
#define MAX_RESEMBLING_TEXT ((guint64) 1024 * 1024)
#define N_VOTING_LINES 100
#define SEGMENTED_HEAD_SIZE 256

/* The format that most of the first @n_lines resemble, or NULL. */
static const SlFormat *
elect (const guint *votes, guint64 n_lines)
{
  for (gsize i = 0; i < sl_n_formats; i++)
    if (votes[i] > MIN (n_lines, N_VOTING_LINES) / 2)
      return sl_formats[i];
  return NULL;
}

/* The first format to find a record has the text, or else the first to find a hint, or else one that it resembles. */
static const SlFormat *
recognise_lines (SlLines *lines, SlEvidence *best)
{
  const SlFormat *hinted = NULL, *worded = NULL;
  g_autofree guint *votes = g_new0 (guint, sl_n_formats);
  guint64 n_lines = 0;

  gboolean may_go_on = lines->stop_at == MAX_FOREIGN_TEXT;

  lines->longest = SL_MAX_STACK_LINE;
  *best = SL_EVIDENCE_NONE;
  while (sl_lines_next (lines))
    {
      gboolean is_comment = g_str_has_prefix (lines->text, "# "), is_voting = !is_comment && n_lines++ < N_VOTING_LINES,
               may_be_record = strlen (lines->text) <= SL_MAX_LINE;

      for (gsize i = 0; i < sl_n_formats; i++)
        {
          SlEvidence evidence = sl_formats[i]->detector.recognise != NULL && may_be_record
                                    ? sl_formats[i]->detector.recognise (lines->text)
                                    : SL_EVIDENCE_NONE;

          *best = MAX (*best, evidence);
          if (evidence == SL_EVIDENCE_RECORD)
            return sl_formats[i];
          const SlFormat **first = evidence == SL_EVIDENCE_HINT ? &hinted : &worded;

          if (evidence != SL_EVIDENCE_NONE && *first == NULL)
            {
              *first = sl_formats[i];
              lines->stop_at = may_go_on ? G_MAXUINT64 : lines->stop_at;
            }
          votes[i] +=
              is_voting && sl_formats[i]->detector.resembles != NULL && sl_formats[i]->detector.resembles (lines->text);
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
  for (gsize i = 0; i < sl_n_formats; i++)
    {
      g_auto (SlJsonStream) stream = { 0 };

      g_assert (sl_formats[i] != NULL);
      if (sl_formats[i]->detector.find_record == NULL)
        continue;
      sl_json_stream_init (&stream, source, cancellable);
      stream.stop_at = *before;

      gint64 offset = sl_formats[i]->detector.find_record (&stream);
      if (!sl_json_stream_check (&stream, error))
        return FALSE;
      if (offset >= 0)
        {
          *before = (guint64) offset;
          *format = sl_formats[i];
        }
    }
  return TRUE;
}

/* Returns @format, or the one that claims the text from it. */
static const SlFormat *
hear_claims (SlSource *source, const SlFormat *format, GCancellable *cancellable)
{
  for (gsize i = 0; i < sl_n_formats; i++)
    {
      g_auto (SlLines) lines = { 0 };

      if (sl_formats[i]->companion != format || sl_formats[i]->detector.claims == NULL)
        continue;
      sl_lines_init (&lines, source, NULL, cancellable);
      for (lines.stop_at = MAX_FOREIGN_TEXT; sl_lines_next (&lines);)
        if (sl_formats[i]->detector.claims (lines.text))
          return sl_formats[i];
    }
  return format;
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

/* A segmented format shows in its first few bytes, and a live source may be slow to bring more. */
static const SlFormat *
probe_segmented (SlSource *source, char **version, GCancellable *cancellable)
{
  guint8 head[SEGMENTED_HEAD_SIZE];
  gssize size = sl_source_read (source, 0, head, sizeof head, cancellable, NULL);

  for (gsize i = 0; size == sizeof head && i < sl_n_formats; i++)
    if (sl_formats[i]->decoder != NULL && (*version = sl_formats[i]->detector.probe (head, sizeof head, NULL)) != NULL)
      return sl_formats[i];
  return NULL;
}

const SlFormat *
sl_format_detect (SlSource *source, char **version, GCancellable *cancellable, GError **error)
{
  const SlFormat *segmented = probe_segmented (source, version, cancellable);

  if (segmented != NULL)
    return segmented;

  g_autofree guint8 *head = g_malloc (SL_FOREIGN_HEAD_SIZE);
  gssize size = sl_source_read (source, 0, head, SL_FOREIGN_HEAD_SIZE, cancellable, error);

  if (size < 0)
    return NULL;
  for (gsize i = 0; i < sl_n_formats; i++)
    {
      GError *refusal = NULL;
      *version = sl_formats[i]->detector.probe != NULL
                     ? sl_formats[i]->detector.probe (head, MIN ((gsize) size, SL_FORMAT_HEAD_SIZE), &refusal)
                     : NULL;
      if (*version != NULL)
        return sl_formats[i];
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
  return is_read && format != NULL ? hear_claims (source, format, cancellable) : NULL;
}
