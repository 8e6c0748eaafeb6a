#include "analysis/findings/sl-overview-text.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#include "text/sl-table.h"

#define MOST_REPORTED_FRAMES 12

static guint
count_problems (const SlOverview *self)
{
  guint count = 0;

  for (guint i = 0; i < self->findings.all->len; i++)
    count += (guint) ((const SlFinding *) self->findings.all->pdata[i])->is_problem;
  return count;
}

char *
sl_overview_describe_count (const SlOverview *self)
{
  guint n_problems = count_problems (self), n_notes = self->findings.all->len - n_problems;
  g_autofree char *problems =
      g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%u problem", "%u problems", n_problems), n_problems);
  g_autofree char *notes = g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%u note", "%u notes", n_notes), n_notes);

  if (self->findings.all->len + self->findings.fine->len == 0)
    return g_strdup (_ ("Nothing in this recording can be checked for problems"));
  if (n_notes == 0)
    return g_strdup (n_problems == 0 ? _ ("No findings") : problems);
  return n_problems == 0 ? g_strdup_printf (_ ("No problems, and %s"), notes)
                         : g_strdup_printf (_ ("%s and %s"), problems, notes);
}

/* Findings of different kinds may share some time, so their costs are not added up. */
char *
sl_overview_describe_cost (const SlOverview *self)
{
  if (self->is_live)
    return g_strdup_printf (_ ("All of this holds up to %s, and the trace is still being written."),
                            sl_humanize_duration (self->time.to).text);
  if (self->is_partial)
    return g_strdup_printf (_ ("All of this is only of the first %s, since the rest has not been checked yet."),
                            sl_humanize_duration (self->time.to - self->time.from).text);
  if (self->request_ns == 0 || self->findings.all->len == 0)
    return g_strdup ("");
  if (self->runtimes.len > 1)
    return g_strdup (_ ("Each file is checked by itself, and shares are of the time that it spent in requests."));
  return g_strdup_printf (_ ("Shares are of the %s spent in requests."), sl_humanize_duration (self->request_ns).text);
}

char *
sl_findings_join (const GPtrArray *texts)
{
  GString *line = g_string_new (NULL);

  for (guint i = 0; i < texts->len; i++)
    g_string_append (g_string_append (line, i > 0 ? " · " : ""), texts->pdata[i]);
  return g_string_free (line, FALSE);
}

SlHumanized
sl_finding_format_cost (const SlFinding *self)
{
  SlHumanized cost = { "–" };

  if (self->cost_ns > 0)
    g_snprintf (cost.text, sizeof cost.text, "%s%s", self->is_estimate ? "≈ " : "",
                sl_humanize_duration (self->cost_ns).text);
  return cost;
}

SlHumanized
sl_finding_format_share (const SlFinding *self)
{
  return sl_measure_format (SL_MEASURE_SHARE, self->share);
}

char *
sl_frame_dup_short_line (const SlFrame *self)
{
  if (self->file == NULL || self->file[0] == '\0' || self->line == 0)
    return NULL;

  const char *slash = strrchr (self->file, '/');

  return g_strdup_printf ("%s:%" G_GUINT64_FORMAT, slash != NULL ? slash + 1 : self->file, self->line);
}

/* Markdown */

static void
append_line (GString *out, const char *lead, const char *text)
{
  if (text == NULL || text[0] == '\0')
    return;
  sl_markdown_append (g_string_append (out, lead), text);
  g_string_append (out, "\n\n");
}

static void
append_stack (GString *out, const SlFindingStack *stack)
{
  g_autofree char *title = g_strjoin (", ", stack->title, stack->remark, NULL);
  guint first = stack->marked >= MOST_REPORTED_FRAMES ? stack->marked - 2 : 0;

  append_line (out, "", title);
  for (guint i = first; i < MIN (stack->frames->len, first + MOST_REPORTED_FRAMES); i++)
    {
      const SlFrame *frame = &g_array_index (stack->frames, SlFrame, i);
      g_autofree char *line = sl_frame_dup_short_line (frame), *text = g_strjoin (" ", frame->function, line, NULL);

      sl_markdown_append (g_string_append (out, i == stack->marked ? "- **" : "- "), text);
      g_string_append (out, i == stack->marked ? "**\n" : "\n");
    }
  g_string_append_c (out, '\n');
}

static void
append_finding (GString *out, const SlFinding *finding)
{
  g_autofree char *title = g_strconcat (finding->is_problem ? _ ("Problem") : _ ("Note"), ": ", finding->title, NULL);
  g_autofree char *cost =
      g_strdup_printf (isnan (finding->share) ? _ ("Cost: %s%.0s") : _ ("Cost: %s, or %s"),
                       sl_finding_format_cost (finding).text, sl_finding_format_share (finding).text);
  g_autofree char *facts =
      finding->cost_ns > 0 ? g_strjoin (" · ", cost, finding->detail, NULL) : g_strdup (finding->detail);

  append_line (out, "### ", title);
  append_line (out, "", facts);
  SL_VEC_FOREACH (stack, &finding->stacks)
    append_stack (out, stack);
  append_line (out, "", finding->caption);
}

char *
sl_overview_to_markdown (const SlOverview *self)
{
  g_autofree char *count = sl_overview_describe_count (self), *cost = sl_overview_describe_cost (self);
  g_autofree char *fine = sl_findings_join (self->findings.fine),
                  *unchecked = sl_findings_join (self->findings.unchecked);
  GString *out = g_string_new (NULL);

  append_line (out, "## ", count);
  append_line (out, "", cost);
  for (guint i = 0; i < self->findings.all->len; i++)
    append_finding (out, self->findings.all->pdata[i]);
  append_line (out, _ ("**Fine:** "), fine);
  append_line (out, _ ("**Not checked:** "), unchecked);
  return g_string_free (g_string_truncate (out, out->len - 1), FALSE);
}
