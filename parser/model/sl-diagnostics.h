/* Faults that reading went on after. Each kind is counted, so that nothing is skipped or repaired silently. */

#pragma once

#include "base/sl-vec.h"

typedef struct
{
  const char *message;    /* a sentence, translated where it is shown */
  gboolean is_loss;       /* data is missing, as against merely odd */
  gboolean counts_events; /* the count is one of events that were lost */
} SlNoteType;

typedef struct
{
  const SlNoteType *type;
  guint64 count;
  gint64 first_time;
} SlNote;

typedef SL_VEC (SlNote) SlNotes;

extern const SlNoteType sl_note_misnested;
extern const SlNoteType sl_note_stray_end;
extern const SlNoteType sl_note_late_parents;
extern const SlNoteType sl_note_state_jump;
extern const SlNoteType sl_note_lost_events;
extern const SlNoteType sl_note_many_symbols;
extern const SlNoteType sl_note_reused_address;
extern const SlNoteType sl_note_async_without_ids;
extern const SlNoteType sl_note_deep_ties;

void sl_notes_add (SlNotes *self, const SlNoteType *type, guint64 count, gint64 time);
char *sl_note_describe (const SlNote *self);
