#include "model/sl-diagnostics.h"

#include <glib/gi18n-lib.h>

#include "io/sl-error.h"
#include "text/sl-humanize.h"

const SlDiagnosticType sl_diagnostic_misnested = {
  N_ ("Spans ended out of order. Each end closed the innermost open span of its name, and the others stayed open."),
  FALSE
};
const SlDiagnosticType sl_diagnostic_stray_end = {
  N_ ("A span ended that was not open. It counts as incomplete, and is the parent of nothing."), FALSE
};
const SlDiagnosticType sl_diagnostic_late_parents = {
  N_ ("Too many spans ended without a beginning. Those past the limit count as incomplete, and enclose nothing."), FALSE
};
const SlDiagnosticType sl_diagnostic_state_jump = {
  N_ ("A state does not follow from the one before it, so events are missing. "
      "The spans around the gap count as incomplete."),
  TRUE
};

const SlDiagnosticType sl_diagnostic_many_tasks = {
  N_ ("More than 500,000 tasks were open at once, so the program probably never ends them. "
      "The oldest count as incomplete, and later spans are not known to belong to those."),
  FALSE
};

const SlDiagnosticType sl_diagnostic_lost_events = {
  N_ ("Events were lost while recording, so counts are too low, and a span may "
      "end at another's Stop. A larger buffer or fewer providers would help."),
  TRUE, TRUE
};
const SlDiagnosticType sl_diagnostic_reused_address = { N_ (
    "An address was given to another function, and the trace does not say when. All its samples bear the last name.") };
const SlDiagnosticType sl_diagnostic_async_without_ids = { N_ (
    "Spans start on one thread and stop on another, and have no activity IDs. The trace does not say which Stop is "
    "whose, so their counts and durations are wrong. Record System.Threading.Tasks.TplEventSource:0x80 too.") };

const SlDiagnosticType sl_diagnostic_deep_async_spans = { N_ (
    "Spans are nested more than 1,000 deep, which is the limit, so the next begins a new tree. Starts that never "
    "stop do this.") };

const SlDiagnosticType sl_diagnostic_many_symbols = {
  N_ ("There are too many symbols. Those past the limit were left out, and show as addresses."), TRUE
};

void
sl_diagnostics_add (SlDiagnostics *self, const SlDiagnosticType *type, guint64 count, gint64 time)
{
  SL_VEC_FOREACH (diagnostic, self)
    if (diagnostic->type == type)
      {
        diagnostic->count += count;
        diagnostic->first_time = MIN (diagnostic->first_time, time);
        return;
      }
  *sl_vec_push (self) = (SlDiagnostic){ type, count, time };
}

char *
sl_diagnostic_describe (const SlDiagnostic *self)
{
  SlHumanized time = sl_humanize_instant (self->first_time, 1000);

  if (self->type->counts_events)
    return g_strdup_printf (_ ("%s %s lost, from %s on."), _ (self->type->message),
                            sl_humanize_count (self->count).text, time.text);
  if (self->count == 1)
    return g_strdup_printf (_ ("%s Once, at %s."), _ (self->type->message), time.text);
  return g_strdup_printf (_ ("%s %s times, first at %s."), _ (self->type->message),
                          sl_humanize_count (self->count).text, time.text);
}

void
sl_set_open_spans_error (GError **error)
{
  g_set_error (error, SL_ERROR, SL_ERROR_LIMIT,
               _ ("More than %s spans are open at once, which is the limit. Check that the program ends its spans and "
                  "tasks, or record a shorter trace."),
               sl_humanize_count (SL_MAX_OPEN_SPANS).text);
}
