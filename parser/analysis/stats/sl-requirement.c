#include "analysis/stats/sl-requirement.h"

#include "text/sl-humanize.h"
#include "text/sl-parse-units.h"

#include <glib/gi18n-lib.h>

typedef enum
{
  COUNT,
  INCOMPLETE,
  /* The others are durations. */
  TOTAL,
  SELF,
  MINIMUM,
  MAXIMUM,
  MEAN,
  BUSY,
  IDLE,
  PERCENTILE
} Figure;

static const char *const figure_ids[] = {
  "count", "incomplete", "total", "self", "min", "max", "mean", "busy", "idle"
};

struct _SlRequirement
{
  char *text;
  char *key; /* NULL for every row */
  char *figure_id;
  Figure figure;
  guint percent;
  char *relation;
  gint64 limit;
};

void
sl_requirement_free (SlRequirement *self)
{
  g_free (self->text);
  g_free (self->key);
  g_free (self->figure_id);
  g_free (self->relation);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlRequirement, sl_requirement_free)

static gboolean
parse_figure (SlRequirement *self, GError **error)
{
  guint64 percent = 0;

  while (self->figure < PERCENTILE && !g_str_equal (self->figure_id, figure_ids[self->figure]))
    self->figure++;
  if (self->figure == PERCENTILE
      && (self->figure_id[0] != 'p' || !g_ascii_string_to_unsigned (self->figure_id + 1, 10, 1, 100, &percent, NULL)))
    return SL_FAIL (
        error, SL_ERROR_USAGE,
        _ ("“%s” is not a figure. Use count, incomplete, total, self, min, max, mean, busy, idle, or a whole "
           "percentile such as p99."),
        self->figure_id);
  self->percent = (guint) percent;
  return TRUE;
}

/* A duration needs its unit, unless the figure's name has it as in JSON. */
static gboolean
parse_limit (SlRequirement *self, const char *text, gboolean is_in_ns, GError **error)
{
  gboolean is_number = g_ascii_string_to_signed (text, 10, 0, G_MAXINT64, &self->limit, NULL);

  if (self->figure >= TOTAL)
    return (is_in_ns && is_number) || sl_parse_duration (text, &self->limit, error);
  if (!is_number)
    g_set_error (error, SL_ERROR, SL_ERROR_USAGE, _ ("“%s” is not a whole number of spans."), text);
  return is_number;
}

static gboolean
parse_parts (SlRequirement *self, GError **error)
{
  g_autoptr (GRegex) pattern = g_regex_new (
      "^(?:(?<key>.*):)?\\s*(?<figure>[^\\s:<>=]+?)(?<ns>_ns)?\\s*(?<relation>[<>=]=?)\\s*(?<limit>[^\\s:][^:]*?)\\s*$",
      G_REGEX_DOTALL, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  if (!g_utf8_validate (self->text, -1, NULL) || !g_regex_match (pattern, self->text, 0, &match))
    return SL_FAIL (error, SL_ERROR_USAGE,
                    _ ("Write a row's key, a colon, a figure, one of < <= > >= =, and a limit, as in "
                       "'checkout: p99<50ms'. Without the key, it holds for every row."));

  g_autofree char *limit = g_match_info_fetch_named (match, "limit"), *ns = g_match_info_fetch_named (match, "ns");

  self->key = strchr (self->text, ':') != NULL ? g_match_info_fetch_named (match, "key") : NULL;
  self->figure_id = g_match_info_fetch_named (match, "figure");
  self->relation = g_match_info_fetch_named (match, "relation");
  return parse_figure (self, error) && parse_limit (self, limit, ns[0] != '\0', error);
}

SlRequirement *
sl_requirement_parse (const char *text, GError **error)
{
  g_autoptr (SlRequirement) self = g_new0 (SlRequirement, 1);

  self->text = g_strdup (text);
  if (parse_parts (self, error))
    return g_steal_pointer (&self);
  g_prefix_error (error, _ ("The requirement “%s” cannot be read. "), text);
  return NULL;
}

/* Negative if the row has no such figure. */
static gint64
measure (const SlRequirement *self, const SlStatsRow *row)
{
  const SlDurations *durations = &row->durations;
  gint64 total = sl_sum_get (durations->total), busy = sl_sum_get (row->busy);
  const gint64 figures[] = { [COUNT] = (gint64) durations->count,
                             [INCOMPLETE] = (gint64) row->incomplete,
                             [TOTAL] = total,
                             [SELF] = sl_sum_get (row->self),
                             [MINIMUM] = durations->min,
                             [MAXIMUM] = durations->max,
                             [MEAN] = sl_durations_mean (durations),
                             [BUSY] = row->tells_busy ? busy : -1,
                             [IDLE] = row->tells_busy ? sl_sum_get (row->idle) : -1,
                             [PERCENTILE] = sl_durations_percentile (durations, self->percent) };

  return self->figure < TOTAL || durations->count > 0 ? figures[self->figure] : -1;
}

static void
check_row (const SlRequirement *self, const SlStatsRow *row, const char *key, GPtrArray *faults)
{
  gint64 value = measure (self, row);

  if (value < 0)
    g_ptr_array_add (faults, g_strdup_printf (_ ("“%s” does not hold: “%s” has no complete span with that figure."),
                                              self->text, sl_key_or_none (key)));
  else if (strchr (self->relation, "<=>"[SL_COMPARE (value, self->limit) + 1]) == NULL)
    g_ptr_array_add (
        faults, g_strdup_printf (
                    _ ("“%s” does not hold: the %s of “%s” is %s."), self->text, self->figure_id, sl_key_or_none (key),
                    (self->figure < TOTAL ? sl_humanize_count ((guint64) value) : sl_humanize_duration (value)).text));
}

void
sl_requirement_check (const SlRequirement *self, const SlStats *stats, GPtrArray *faults)
{
  gboolean has_row = FALSE;

  for (guint i = 0; i < stats->rows->len; i++)
    {
      g_autofree char *key = sl_stats_dup_key (stats, stats->rows->pdata[i]);

      if (self->key != NULL && !g_str_equal (key, self->key))
        continue;
      has_row = TRUE;
      check_row (self, stats->rows->pdata[i], key, faults);
    }
  if (!has_row)
    g_ptr_array_add (faults, self->key != NULL
                                 ? g_strdup_printf (_ ("“%s” does not hold: no row has the key “%s”. Was it renamed?"),
                                                    self->text, self->key)
                                 : g_strdup_printf (_ ("“%s” does not hold: there are no rows."), self->text));
}
