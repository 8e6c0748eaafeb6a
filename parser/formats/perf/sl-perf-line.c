#include "formats/perf/sl-perf-line.h"

#include <string.h>

#define HEX_DIGITS "0123456789abcdef"
/* No number of so many digits overflows, nor do so many seconds in nanoseconds. */
#define MOST_DIGITS 18
#define MOST_SECONDS G_GINT64_CONSTANT (4000000000)

static gint64
read_number (const char *from, const char *to)
{
  gint64 number = 0;

  if (from == to || to - from > MOST_DIGITS)
    return PERF_ABSENT;
  for (; from < to; from++)
    {
      if (!g_ascii_isdigit (*from))
        return PERF_ABSENT;
      number = 10 * number + (*from - '0');
    }
  return number;
}

/* The ID of a thread that has just ended is -1. */
static gint64
read_id (const char *from, const char *to)
{
  return to - from == 2 && from[0] == '-' && from[1] == '1' ? -1 : read_number (from, to);
}

static const char *
skip_spaces (const char *at)
{
  while (*at == ' ' || *at == '\t')
    at++;
  return at;
}

static PerfText
next_word (const char *at)
{
  at = skip_spaces (at);
  return (PerfText){ at, strcspn (at, " \t") };
}

/* The word that ends at @end, but for spaces. */
static PerfText
previous_word (const char *line, const char *end)
{
  while (end > line && end[-1] == ' ')
    end--;

  const char *at = end;

  while (at > line && at[-1] != ' ')
    at--;
  return (PerfText){ at, (gsize) (end - at) };
}

static inline const char *
end_of (PerfText text)
{
  return text.at + text.size;
}

static gboolean
is_address (PerfText word)
{
  return word.size > 0 && word.size <= 16 && strspn (word.at, HEX_DIGITS) == word.size;
}

static gboolean
is_event (PerfText word)
{
  return word.size > 1 && end_of (word)[-1] == ':';
}

/* @word is without its colon. */
static gboolean
read_time (PerfText word, gint64 *time)
{
  const char *point = memchr (word.at, '.', word.size);
  gssize n_decimals = point != NULL ? end_of (word) - point - 1 : 0;

  if (n_decimals != 6 && n_decimals != 9)
    return FALSE;

  gint64 seconds = read_number (word.at, point), fraction = read_number (point + 1, end_of (word));

  if (seconds == PERF_ABSENT || seconds > MOST_SECONDS || fraction == PERF_ABSENT)
    return FALSE;
  *time = seconds * 1000000000 + fraction * (n_decimals == 6 ? 1000 : 1);
  return TRUE;
}

/* A thread's name may hold anything, so this goes leftwards from the time. */
static void
read_thread (const char *line, const char *time, PerfHeading *heading)
{
  PerfText word = previous_word (line, time);

  if (word.size > 2 && word.at[0] == '[' && end_of (word)[-1] == ']'
      && (heading->cpu = read_id (word.at + 1, end_of (word) - 1)) != PERF_ABSENT)
    word = previous_word (line, word.at);

  const char *slash = memchr (word.at, '/', word.size);
  gint64 pid = slash != NULL ? read_id (word.at, slash) : PERF_ABSENT,
         tid = read_id (slash != NULL ? slash + 1 : word.at, end_of (word));

  if (tid != PERF_ABSENT && (slash == NULL || pid != PERF_ABSENT))
    {
      heading->pid = pid;
      heading->tid = tid;
      word = previous_word (line, word.at);
    }
  heading->command = (PerfText){ line, (gsize) (end_of (word) - line) };
}

/* A tracepoint's own fields come first, and are followed by an address that is padded to 16 digits. */
static const char *
find_frame (const char *rest)
{
  const char *frame = NULL;

  if (is_address (next_word (rest)))
    return rest;
  for (PerfText word = next_word (rest); word.size > 0; word = next_word (end_of (word)))
    if (word.size >= 12 && is_address (word))
      frame = word.at;
  return frame;
}

/* An address may be all digits too, but a symbol follows it. */
static void
read_event (const char *rest, PerfHeading *heading)
{
  PerfText word = next_word (rest), next = next_word (end_of (word));

  if ((next.size == 0 || is_event (next) || (next.size >= 4 && is_address (next)))
      && (heading->period = read_number (word.at, end_of (word))) != PERF_ABSENT)
    word = next;
  if (is_event (word))
    heading->event = (PerfText){ word.at, word.size - 1 };
  heading->rest = is_event (word) ? skip_spaces (end_of (word)) : word.at;
  heading->frame = find_frame (heading->rest);
}

gboolean
perf_parse_heading (const char *line, PerfHeading *heading)
{
  *heading = (PerfHeading){ .event.at = "", .pid = PERF_ABSENT, PERF_ABSENT, PERF_ABSENT, PERF_ABSENT };
  for (const char *colon = line; (colon = strchr (colon, ':')) != NULL; colon++)
    {
      if ((colon[1] != ' ' && colon[1] != '\0') || colon == line || !g_ascii_isdigit (colon[-1]))
        continue;

      PerfText time = previous_word (line, colon);

      if (!read_time (time, &heading->time))
        continue;
      read_thread (line, time.at, heading);
      read_event (colon + 1, heading);
      return TRUE;
    }
  return FALSE;
}

static PerfText
without_offset (PerfText text)
{
  gsize size = text.size;

  while (size > 0 && g_ascii_isxdigit (text.at[size - 1]))
    size--;
  return size >= 3 && size < text.size && memcmp (text.at + size - 3, "+0x", 3) == 0 ? (PerfText){ text.at, size - 3 }
                                                                                     : text;
}

/* The bracket that opens the library. A symbol has brackets too, and so has a library that was deleted. */
static const char *
find_library (const char *from, const char *end)
{
  int depth = 0;

  for (const char *at = end - 1; at > from && end[-1] == ')'; at--)
    if ((depth += (*at == ')') - (*at == '(')) == 0)
      return at[-1] == ' ' ? at : NULL;
  return NULL;
}

gboolean
perf_parse_frame (const char *line, PerfFrame *frame)
{
  PerfText address = next_word (line);

  if (!is_address (address))
    return FALSE;

  const char *symbol = skip_spaces (end_of (address)), *end = symbol + strlen (symbol),
             *library = find_library (end_of (address), end);

  frame->library =
      library != NULL ? without_offset ((PerfText){ library + 1, (gsize) (end - library - 2) }) : (PerfText){ "", 0 };
  for (end = library != NULL ? library : end; end > symbol && end[-1] == ' ';)
    end--;
  frame->symbol = without_offset ((PerfText){ symbol, (gsize) (end - symbol) });
  return TRUE;
}
