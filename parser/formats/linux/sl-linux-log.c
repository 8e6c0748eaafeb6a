#include "formats/linux/sl-linux-log.h"

#include <glib/gi18n-lib.h>

#include "text/sl-humanize.h"

/* A boot logs less than a megabyte. */
#define MOST_BYTES ((gsize) 16 * 1024 * 1024)
#define BYTES_BESIDE_TEXT 160

void
linux_log_clear (LinuxLog *self)
{
  sl_vec_clear (&self->lines);
  g_clear_pointer (&self->texts, g_string_chunk_free);
  *self = (LinuxLog){ 0 };
}

void
linux_log_add (LinuxLog *self, gint64 time, const char *speaker, const char *message)
{
  if (self->size > MOST_BYTES)
    {
      self->full_at = self->full_at != 0 ? self->full_at : time;
      return;
    }

  g_autofree char *text = speaker != NULL ? g_strconcat (speaker, ": ", message, NULL) : g_strdup (message);

  if (self->texts == NULL)
    self->texts = g_string_chunk_new (SL_MAX_LINE);
  *sl_vec_push (&self->lines) = (LinuxLine){ time, g_string_chunk_insert (self->texts, text) };
  self->size += strlen (text) + BYTES_BESIDE_TEXT;
}

void
linux_log_write (const LinuxLog *self, SlLoadedTrace *loaded, guint8 track_type, gint64 origin)
{
  guint32 track = SL_NONE, callsite = sl_loaded_trace_add_callsite (loaded, &(SlCallsite){ "log", "log", "" });

  SL_VEC_FOREACH (line, &self->lines)
    {
      gint64 time = origin + line->time;

      if (time < 0 || time > loaded->time.to || line->text[0] == '\0')
        continue;
      if (track == SL_NONE)
        track = sl_loaded_trace_add_track (loaded, &(SlNamedTrack){ .name = _ ("Log"), .rank = 1, .type = track_type });
      *sl_vec_push (&loaded->instants) = (SlInstant){ time, track, sl_string_pool_add (loaded->texts, line->text) };
      sl_loaded_trace_add_span (loaded, SL_KIND_EVENT,
                                &(SlSpan){ time, time, .callsite = callsite, .track = track, .parent = SL_NONE });
    }
  if (self->full_at != 0 && origin + self->full_at <= loaded->time.to)
    sl_loaded_trace_warn (
        loaded, SL_WARN_OF_ODDITY,
        _ ("The log has more than 16 MB of text, so its lines from %s on are not listed. No span is missing."),
        sl_humanize_duration (MAX (origin + self->full_at, 0)).text);
}

const char *
linux_line_read_stamp (const char *line, gint64 *time)
{
  static const char digits[] = "0123456789";

  if (line[0] != '[')
    return NULL;

  const char *seconds = line + 1 + strspn (line + 1, " "), *point = seconds + strspn (seconds, digits);

  if (point == seconds || point - seconds > 7 || *point != '.' || strspn (point + 1, digits) != 6 || point[7] != ']')
    return NULL;
  *time = g_ascii_strtoll (seconds, NULL, 10) * 1000000000 + g_ascii_strtoll (point + 1, NULL, 10) * 1000;
  return point + 8 + strspn (point + 8, " ");
}
