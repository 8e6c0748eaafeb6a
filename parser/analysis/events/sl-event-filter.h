/* Which events somebody wants. A callsite is judged once, and traits are only read if they matter. */

#pragma once

#include "analysis/query/sl-filter.h"
#include "store/sl-store.h"

#define SL_ANY (-1)

/* It borrows its texts and its query. */
typedef struct
{
  SlRange time;
  const char *provider; /* or NULL */
  const char *callsite; /* a key, or NULL */
  int level;            /* this one and the more severe, which are the lower; or SL_ANY */
  int opcode;           /* or SL_ANY */
  guint64 keywords;     /* any of these; or 0 */
  guint64 track_id;     /* or 0 */
  SlFilter *query;      /* or NULL */
} SlEventFilter;

#define SL_ALL_EVENTS ((SlEventFilter){ .time = SL_RANGE_ALL, .level = SL_ANY, .opcode = SL_ANY })

/* The copy borrows nothing. */
SlEventFilter *sl_event_filter_copy (const SlEventFilter *self);
void sl_event_filter_free (SlEventFilter *copy);
gboolean sl_event_filter_equal (const SlEventFilter *a, const SlEventFilter *b);

/* Those that it asks about, as bits. */
static inline guint
sl_event_filter_get_traits (const SlEventFilter *self)
{
  return (guint) (self->level != SL_ANY) << SL_TRAIT_LEVEL | (guint) (self->opcode != SL_ANY) << SL_TRAIT_OPCODE
         | (guint) (self->keywords != 0) << SL_TRAIT_KEYWORDS;
}

/* Embedded events are only listed for one track, where a person may pick their ticks. */
static inline gboolean
sl_event_filter_lists (const SlEventFilter *self, const SlEventCallsite *callsite)
{
  return !callsite->is_embedded || self->track_id != 0;
}

typedef void (*SlEventFunc) (const SlEvent *event, const SlEventCallsite *callsite, gpointer data);

/* Every event that the filter lists. */
#define SL_ALL_ROLES G_MAXUINT

/* Calls @func for each event of a segment that passes @filter and has one of @roles, which are bits. @func may narrow
 * the filter's time. */
gboolean sl_events_walk (SlStore *store, guint segment, const SlEventFilter *filter, guint roles, SlEventFunc func,
                         gpointer data, GError **error);

/* A copy of a callsite, which is only lent, beside whatever its handler needs. It is freed with g_free(). */
typedef struct
{
  gpointer owner;
  SlEventCallsite callsite;
  guint32 unmet;   /* the query's terms that each event must meet by itself */
  SlIdMap *tracks; /* whether each meets the terms of tracks */
} SlEventSite;

/* It is the first member of a structure of @size bytes, whose rest is zeroed. */
gpointer sl_event_site_new (const SlEventCallsite *callsite, gpointer owner, gsize size);

/* The same, but NULL if the filter wants none of its events. All sites of a segment share @tracks, which is empty at
 * first. */
gpointer sl_event_filter_keep (const SlEventFilter *self, const SlEventCallsite *callsite, SlIdMap *tracks,
                               gpointer owner, gsize size);

gboolean sl_event_meets_terms (SlFilter *query, const SlEventSite *site, const SlEvent *event);

/* For an event whose callsite it kept. */
static inline gboolean
sl_event_filter_passes (const SlEventFilter *self, const SlEventSite *site, const SlEvent *event)
{
  SlTraits traits;

  if (event->time < self->time.from || event->time > self->time.to
      || (self->track_id != 0 && event->track_id != self->track_id)
      || (site->unmet != 0 && !sl_event_meets_terms (self->query, site, event)))
    return FALSE;
  if (sl_event_filter_get_traits (self) == 0)
    return TRUE;
  return sl_event_read_traits (event, &traits)
         && (self->level == SL_ANY || traits.values[SL_TRAIT_LEVEL] <= (guint64) self->level)
         && (self->opcode == SL_ANY || traits.values[SL_TRAIT_OPCODE] == (guint64) self->opcode)
         && (self->keywords == 0 || (traits.values[SL_TRAIT_KEYWORDS] & self->keywords) != 0);
}
