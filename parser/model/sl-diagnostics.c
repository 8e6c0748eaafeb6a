#include "model/sl-diagnostics.h"

#include <glib/gi18n-lib.h>

#include "text/sl-humanize.h"

const SlNoteType sl_note_misnested = {
  N_ ("Regions ended out of order. Each end closed the innermost open region of its name, and the others stayed open."),
  FALSE
};
const SlNoteType sl_note_stray_end = {
  N_ ("A region ended that was not open. It counts as incomplete, and is the parent of nothing."), FALSE
};
const SlNoteType sl_note_late_parents = {
  N_ ("Too many regions ended without a beginning. Those past the limit count as incomplete, and enclose nothing."),
  FALSE
};
const SlNoteType sl_note_state_jump = { N_ ("A state does not follow from the one before it, so events are missing. "
                                            "The spans around the gap count as incomplete."),
                                        TRUE };

const SlNoteType sl_note_lost_events = { N_ ("Events were lost while recording, so counts are too low, and a span may "
                                             "end at another's Stop. A larger buffer or fewer providers would help."),
                                         TRUE, TRUE };
const SlNoteType sl_note_reused_address = { N_ (
    "An address was given to another function, and the trace does not say when. All its samples bear the last name.") };
const SlNoteType sl_note_async_without_ids = { N_ (
    "Spans start on one thread and stop on another, and have no activity IDs. The trace does not say which Stop is "
    "whose, so their counts and durations are wrong. Record System.Threading.Tasks.TplEventSource:0x80 too.") };

const SlNoteType sl_note_deep_ties = { N_ (
    "Spans are nested more than 1,000 deep, which is the limit, so the next begins a new tree. Starts that never "
    "stop do this.") };

const SlNoteType sl_note_many_symbols = {
  N_ ("There are too many symbols. Those past the limit were left out, and show as addresses."), TRUE
};

void
sl_notes_add (SlNotes *self, const SlNoteType *type, guint64 count, gint64 time)
{
  SL_VEC_FOREACH (note, self)
    if (note->type == type)
      {
        note->count += count;
        note->first_time = MIN (note->first_time, time);
        return;
      }
  *sl_vec_push (self) = (SlNote){ type, count, time };
}

char *
sl_note_describe (const SlNote *self)
{
  SlFigure time = sl_figure_instant (self->first_time, 1000);

  if (self->type->counts_events)
    return g_strdup_printf (_ ("%s %s lost, from %s on."), _ (self->type->message), sl_figure_count (self->count).text,
                            time.text);
  if (self->count == 1)
    return g_strdup_printf (_ ("%s Once, at %s."), _ (self->type->message), time.text);
  return g_strdup_printf (_ ("%s %s times, first at %s."), _ (self->type->message), sl_figure_count (self->count).text,
                          time.text);
}
