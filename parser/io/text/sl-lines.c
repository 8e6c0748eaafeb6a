#include "io/text/sl-lines.h"

#include <glib/gi18n-lib.h>

#include "io/sl-error.h"

#include <string.h>

#define BUFFER_SIZE ((gsize) SL_MAX_LINE + 1)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

void
sl_lines_init (SlLines *self, SlSource *source, const char *file, GCancellable *cancellable)
{
  *self = (SlLines){ .stop_at = G_MAXUINT64,
                     .longest = SL_MAX_LINE,
                     .size = BUFFER_SIZE,
                     .source = source,
                     .file = file,
                     .cancellable = cancellable,
                     .buffer = g_malloc (BUFFER_SIZE + 1) };
}

void
sl_lines_clear (SlLines *self)
{
  g_clear_error (&self->error);
  g_free (self->buffer);
  g_free (self->repaired);
}

gboolean
sl_lines_check (SlLines *self, GError **error)
{
  if (self->error == NULL)
    return TRUE;
  g_propagate_error (error, g_steal_pointer (&self->error));
  return FALSE;
}

void
sl_line_tally_add (SlLineTally *self, const SlLineTally *later)
{
  if (self->count == 0)
    *self = *later;
  else
    self->count += later->count;
}

void
sl_lines_tally (const SlLines *self, SlLineTally *tally)
{
  sl_line_tally_add (tally, &(SlLineTally){ 1, self->number, self->file });
}

static inline gboolean
is_padding (char c)
{
  return c == '\0' || c == '\r' || c == ' ' || c == '\t';
}

static inline gboolean
is_leading_padding (const SlLines *self, char c)
{
  return is_padding (c) && !(c == ' ' && self->keeps_indent);
}

/* Whether it is ASCII without a NUL, as most texts are. Its lines then need no checking one by one. */
static gboolean
is_plain (const char *text, gsize size)
{
  guint64 bits = 0, word;

  for (gsize i = 0; i + sizeof word <= size; i += sizeof word)
    {
      memcpy (&word, text + i, sizeof word);
      bits |= word;
    }
  for (gsize i = size - size % sizeof word; i < size; i++)
    bits |= (guint8) text[i];
  return (bits & G_GUINT64_CONSTANT (0x8080808080808080)) == 0 && memchr (text, '\0', size) == NULL;
}

/* Moves the unfinished line to the front, and reads on behind it. */
static void
refill (SlLines *self)
{
  gsize kept = self->filled - self->next, wanted = self->size - kept;

  memmove (self->buffer, self->buffer + self->next, kept);
  gssize got =
      sl_source_read (self->source, self->offset, self->buffer + kept, wanted, self->cancellable, &self->error);

  self->next = 0;
  self->filled = got < 0 ? 0 : kept + (gsize) got;
  self->is_plain = is_plain (self->buffer, self->filled);
  self->offset += (guint64) MAX (got, 0);
  self->has_ended = got < (gssize) wanted || self->offset >= self->stop_at;
}

static void
grow (SlLines *self)
{
  self->size = MIN (2 * self->size, self->longest + 1);
  self->buffer = g_realloc (self->buffer, self->size + 1);
  g_assert (self->buffer != NULL);
}

/* Returns where the line that begins at `next` ends. An overlong one is left empty. */
static char *
find_end (SlLines *self)
{
  gsize n_passed = 0;

  for (gboolean is_overlong = FALSE;; refill (self))
    {
      while (self->next < self->filled && is_leading_padding (self, self->buffer[self->next]))
        self->follows_tab |= self->buffer[self->next++] == '\t';

      char *end = memchr (self->buffer + self->next, '\n', self->filled - self->next);
      gboolean is_full = self->filled - self->next == self->size;

      if (end == NULL && (is_full || self->has_ended))
        end = memchr (self->buffer + self->next, '\r', self->filled - self->next);
      if (end == NULL && is_full && !is_overlong && self->size <= self->longest)
        grow (self);
      else if (end == NULL && is_full)
        {
          if (!is_overlong)
            sl_lines_tally (self, &self->overlong);
          is_overlong = TRUE;
        }

      gsize place = end != NULL ? (gsize) (end - self->buffer) : self->filled;

      if (is_overlong)
        {
          n_passed += place - self->next;
          self->next = place;
        }
      if (n_passed > SL_MAX_STACK_LINE && self->error == NULL)
        {
          g_set_error (&self->error, SL_ERROR, SL_ERROR_LIMIT,
                       _ ("Line %llu is longer than 16 MB, which is the limit."), (unsigned long long) self->number);
          self->has_ended = TRUE;
          self->next = self->filled = place;
        }
      if (end != NULL || self->has_ended)
        return self->buffer + place;
    }
}

gboolean
sl_lines_next (SlLines *self)
{
  g_clear_pointer (&self->repaired, g_free);
  while (!self->has_ended || self->next < self->filled)
    {
      self->number++;
      self->follows_tab = FALSE;

      char *end = find_end (self), *start = self->buffer + self->next;
      self->next = (gsize) (end - self->buffer) + 1;

      /* Files that were joined each bring their own mark. */
      if (end - start >= 3 && memcmp (start, BYTE_ORDER_MARK, 3) == 0)
        start += 3;
      while (start < end && is_leading_padding (self, *start))
        start++;
      while (start < end && is_padding (end[-1]))
        end--;
      if (start == end)
        continue;

      *end = '\0';
      if (!self->is_plain && !g_utf8_validate (start, end - start, NULL))
        start = self->repaired = g_utf8_make_valid (start, end - start);
      self->text = start;
      self->length = self->repaired != NULL ? strlen (start) : (gsize) (end - start);
      return TRUE;
    }
  return FALSE;
}
