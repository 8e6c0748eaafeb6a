/* Which events somebody wants. A callsite is judged once, and traits are only read if they matter. */

#pragma once

#include "model/sl-event.h"
#include "model/sl-span.h"

#define SL_ANY (-1)

/* It borrows its texts. */
typedef struct
{
  SlRange time;
  const char *provider; /* or NULL */
  const char *callsite; /* a key, or NULL */
  int level;            /* this one and the more severe, which are the lower; or SL_ANY */
  int opcode;           /* or SL_ANY */
  guint64 keywords;     /* any of these; or 0 */
  guint64 track_id;     /* or 0 */
} SlEventFilter;

#define SL_ALL_EVENTS ((SlEventFilter){ .time = SL_RANGE_ALL, .level = SL_ANY, .opcode = SL_ANY })

/* The copy has texts of its own, and is freed with g_free(). */
SlEventFilter *sl_event_filter_copy (const SlEventFilter *self);
gboolean sl_event_filter_equal (const SlEventFilter *a, const SlEventFilter *b);

static inline gboolean
sl_event_filter_needs_traits (const SlEventFilter *self)
{
  return self->level != SL_ANY || self->opcode != SL_ANY || self->keywords != 0;
}

static inline gboolean
sl_event_filter_wants (const SlEventFilter *self, const SlEventCallsite *callsite)
{
  return (self->provider == NULL || g_str_equal (self->provider, callsite->provider))
         && (self->callsite == NULL || g_str_equal (self->callsite, callsite->key));
}

/* For an event whose callsite it wants. */
static inline gboolean
sl_event_filter_passes (const SlEventFilter *self, const SlEvent *event)
{
  SlTraits traits;

  if (event->time < self->time.from || event->time > self->time.to
      || (self->track_id != 0 && event->track_id != self->track_id))
    return FALSE;
  if (!sl_event_filter_needs_traits (self))
    return TRUE;
  return sl_event_read_traits (event, &traits)
         && (self->level == SL_ANY || traits.values[SL_TRAIT_LEVEL] <= (guint64) self->level)
         && (self->opcode == SL_ANY || traits.values[SL_TRAIT_OPCODE] == (guint64) self->opcode)
         && (self->keywords == 0 || (traits.values[SL_TRAIT_KEYWORDS] & self->keywords) != 0);
}

/* A copy of a callsite, which is only lent, beside whatever its handler needs. It is freed with g_free(). */
typedef struct
{
  gpointer owner;
  SlEventCallsite callsite;
} SlKeptCallsite;

SlKeptCallsite *sl_kept_callsite_new (const SlEventCallsite *callsite, gpointer owner);
/* Where it is the first member of a larger structure, of @size bytes, whose rest is zeroed. */
gpointer sl_kept_callsite_new_sized (const SlEventCallsite *callsite, gpointer owner, gsize size);
