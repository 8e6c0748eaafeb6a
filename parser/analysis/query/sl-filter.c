#include "analysis/query/sl-filter.h"

#include <glib/gi18n-lib.h>

#include "analysis/query/sl-pattern.h"
#include "base/sl-ref-count.h"
#include "io/sl-error.h"
#include "text/sl-parse-units.h"

#define SPACES " \t\r\n"

static void
filter_clear (gpointer data)
{
  SlFilter *self = data;

  SL_VEC_FOREACH (term, &self->terms)
    {
      g_free (term->key);
      g_regex_unref (term->pattern);
    }
  sl_vec_clear (&self->terms);
  g_free (self->text);
  g_clear_error (&self->fault);
}

SL_DEFINE_REF_COUNTED (SlFilter, sl_filter, filter_clear)

gboolean
sl_filter_equal (const SlFilter *a, const SlFilter *b)
{
  return a == NULL || b == NULL ? a == b : g_str_equal (a->text, b->text);
}

gboolean
sl_filter_is_for_spans (const SlFilter *self)
{
  return !sl_range_equal (self->durations, SL_RANGE_ALL)
         || (self->of_type[SL_TERM_WORKLOAD] | self->of_type[SL_TERM_STACK]) != 0 || self->subject != NULL
         || self->task != 0;
}

gboolean
sl_filter_is_of_names (const SlFilter *self)
{
  return !sl_filter_is_for_spans (self)
         && (self->of_type[SL_TERM_TRACK] | self->of_type[SL_TERM_FILE] | self->of_type[SL_TERM_FIELD]) == 0;
}

/* Matching */

static gboolean
matches (SlFilter *self, const GRegex *pattern, const char *text)
{
  g_autoptr (GError) error = NULL;

  if (g_atomic_pointer_get (&self->fault) != NULL)
    return FALSE;

  gboolean is_match = g_regex_match_full (pattern, text, -1, 0, 0, NULL, &error);

  if (error != NULL && g_atomic_pointer_compare_and_exchange (&self->fault, NULL, error))
    error = NULL;
  return is_match;
}

guint32
sl_filter_strike (SlFilter *self, guint32 terms, const char *key, const char *text)
{
  for (guint i = 0; i < self->terms.len; i++)
    if ((terms & 1u << i) && g_strcmp0 (key, self->terms.at[i].key) == 0
        && matches (self, self->terms.at[i].pattern, text))
      terms &= ~(1u << i);
  return terms;
}

guint32
sl_filter_find_terms_of (const SlFilter *self, const char *key)
{
  guint32 terms = 0;

  for (guint i = 0; i < self->terms.len; i++)
    terms |= (guint32) (g_strcmp0 (key, self->terms.at[i].key) == 0) << i;
  return terms;
}

gboolean
sl_filter_check (const SlFilter *self, GError **error)
{
  const GError *fault = self != NULL ? g_atomic_pointer_get (&((SlFilter *) self)->fault) : NULL;

  if (fault != NULL)
    g_set_error (error, SL_ERROR, SL_ERROR_LIMIT, _ ("The search was stopped. %s. Use a simpler pattern."),
                 fault->message);
  return fault == NULL;
}

/* Reading */

static gboolean
ends_term (char c)
{
  return c == '\0' || strchr (SPACES, c) != NULL;
}

static gboolean
skip (const char **at, const char *prefix)
{
  gboolean is_there = g_str_has_prefix (*at, prefix);

  *at += is_there ? strlen (prefix) : 0;
  return is_there;
}

static char *
take_word (const char **at)
{
  char *word = g_strndup (*at, strcspn (*at, SPACES));

  *at += strlen (word);
  return word;
}

/* Inside quotes, a backslash makes the next character plain. */
static char *
take_quoted (const char **at, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (++*at; **at != '"' && **at != '\0'; ++*at)
    {
      *at += **at == '\\' && (*at)[1] != '\0';
      g_string_append_c (text, **at);
    }
  if (skip (at, "\""))
    return g_string_free (g_steal_pointer (&text), FALSE);
  return SL_FAIL_NULL (error, SL_ERROR_USAGE, _ ("The closing quote is missing."));
}

/* The slash that closes a pattern also ends its term, so those inside need no backslash. NULL if there is none. */
static const char *
find_closing_slash (const char *at)
{
  for (at++; *at != '\0'; at += at[0] == '\\' && at[1] != '\0' ? 2 : 1)
    if (at[0] == '/' && ends_term (at[1]))
      return at;
  return NULL;
}

static GRegex *
take_pattern (const char **at, SlTermType type, GError **error)
{
  SlTextMatch match = type == SL_TERM_NAME || type == SL_TERM_STACK   ? SL_TEXT_ANYWHERE
                      : type == SL_TERM_TRACK || type == SL_TERM_FILE ? SL_TEXT_BETWEEN_NUMBERS
                                                                      : SL_TEXT_WHOLE;

  if (**at == '"')
    {
      g_autofree char *quoted = take_quoted (at, error);

      return quoted != NULL ? sl_pattern_for_text (quoted, match, error) : NULL;
    }

  const char *closing = **at == '/' ? find_closing_slash (*at) : NULL;
  g_autofree char *text = g_strndup (*at, closing != NULL ? (gsize) (closing + 1 - *at) : strcspn (*at, SPACES));

  *at += strlen (text);
  if (text[0] != '\0')
    return sl_pattern_parse (text, match, error);
  return SL_FAIL_NULL (error, SL_ERROR_USAGE, _ ("A value must follow. For an empty one, write \"\"."));
}

static gboolean
take_text_term (SlFilter *self, const char **at, GError **error)
{
  gsize key_length = **at == '/' ? 0 : strcspn (*at, "=\"" SPACES);
  SlTermType type = skip (at, "workload:")                                     ? SL_TERM_WORKLOAD
                    : skip (at, "track:")                                      ? SL_TERM_TRACK
                    : !g_str_has_prefix (*at, "file://") && skip (at, "file:") ? SL_TERM_FILE
                    : skip (at, "stack:")                                      ? SL_TERM_STACK
                    : key_length > 0 && (*at)[key_length] == '='               ? SL_TERM_FIELD
                                                                               : SL_TERM_NAME;
  g_autofree char *key = type == SL_TERM_FIELD ? g_strndup (*at, key_length) : NULL;

  *at += key != NULL ? key_length + 1 : 0;

  g_autoptr (GRegex) pattern = take_pattern (at, type, error);

  if (pattern == NULL)
    return FALSE;
  if (self->terms.len == SL_MAX_TERMS)
    return SL_FAIL (error, SL_ERROR_USAGE,
                    _ ("A query has at most 32 terms. Put words that belong together in quotes."));

  self->of_type[type] |= 1u << self->terms.len;
  *sl_vec_push (&self->terms) = (SlTerm){ g_steal_pointer (&key), g_steal_pointer (&pattern) };
  return TRUE;
}

static gboolean
take_duration (SlFilter *self, const char **at, GError **error)
{
  gboolean is_least = *(*at)++ == '>';
  gint64 ns, margin = skip (at, "=") ? 0 : 1;

  *at += strspn (*at, SPACES);

  g_autofree char *word = take_word (at);

  if (!sl_parse_duration (word, &ns, error))
    return FALSE;
  if (is_least)
    self->durations.from = MAX (self->durations.from, ns + margin);
  else
    self->durations.to = MIN (self->durations.to, ns - margin);
  return TRUE;
}

static gboolean
take_term (SlFilter *self, const char **at, GError **error)
{
  const char *after = *at;

  if (skip (&after, "dur") && strspn (after += strspn (after, SPACES), "<>") > 0)
    {
      *at = after;
      return take_duration (self, at, error);
    }

  gboolean is_kind = skip (at, "kind:");

  if (!is_kind && !skip (at, "task:"))
    return take_text_term (self, at, error);

  g_autofree char *word = take_word (at);

  if (is_kind)
    return (self->subject = sl_subject_parse (word, error)) != NULL;
  return g_ascii_string_to_unsigned (word, 10, 1, G_MAXUINT64, &self->task, NULL)
         || SL_FAIL (error, SL_ERROR_USAGE, _ ("A task goes by its number, as in task:12."));
}

SlFilter *
sl_filter_parse (const char *text, SlRange *place, GError **error)
{
  g_autoptr (SlFilter) self = g_atomic_rc_box_new0 (SlFilter);
  g_autoptr (GError) fault = NULL;
  const char *at = text, *term;

  g_return_val_if_fail (g_utf8_validate (text, -1, NULL), NULL);
  self->text = g_strdup (text);
  self->durations = SL_RANGE_ALL;
  do
    term = at += strspn (at, SPACES);
  while (*at != '\0' && take_term (self, &at, &fault));
  if (fault == NULL)
    return g_steal_pointer (&self);

  if (place != NULL)
    *place = (SlRange){ term - text, at - text };
  return SL_FAIL_NULL (error, SL_ERROR_USAGE, _ ("At character %ld of the query, “%.*s”: %s"),
                       g_utf8_pointer_to_offset (text, term) + 1, (int) (at - term), term, fault->message);
}

char *
sl_filter_quote (const char *prefix, const char *text)
{
  g_autoptr (GString) escaped = g_string_new (text);

  g_string_replace (escaped, "\\", "\\\\", 0);
  g_string_replace (escaped, "\"", "\\\"", 0);
  return g_strdup_printf ("%s\"%s\"", prefix, escaped->str);
}
