/* A few events on one side of a point in time. A list of any length is a sliding window of such pages, and needs only
 * the scan: it reads the segments that it shows, and no others unless its filter leaves those too few. */

#pragma once

#include "analysis/events/sl-event-filter.h"
#include "store/sl-store.h"

/* Names an event, and orders it among all others. */
typedef struct
{
  gint64 time;
  guint segment;
  guint64 place;
} SlEventKey;

/* A key before all events of @time, and after all earlier ones. */
static inline SlEventKey
sl_event_key_before (gint64 time)
{
  return (SlEventKey){ time - 1, G_MAXUINT, G_MAXUINT64 };
}

int sl_event_key_compare (const SlEventKey *a, const SlEventKey *b);

/* Immutable and shared. */
typedef struct
{
  SlEventKey key;
  SlEventSite *site;
  char *track;
  guint64 track_id;
  guint8 track_type;

  SlTraits traits;
  char *summary; /* the beginning of its fields and labels, on one line */

  /* Only from sl_event_record_load(). */
  SlFields fields;
  SlFields labels;
  GArray *stack; /* SlFrame, named as far as the symbols are known */
  guint32 row;   /* of its track, or SL_NONE if that is not known */
} SlEventRecord;

SlEventRecord *sl_event_record_ref (SlEventRecord *self);
void sl_event_record_unref (SlEventRecord *self);
/* The event in a line of text, for the clipboard and for screen readers. */
char *sl_event_record_describe (const SlEventRecord *event);

/* SlEventRecord, in their order: the nearest after @from, or before it if @count is negative. There are fewer than
 * were asked for only at an end of what has been scanned. */
GPtrArray *sl_event_page_load (SlStore *store, const SlEventFilter *filter, SlEventKey from, int count,
                               GCancellable *cancellable, GError **error);
/* All that is known of one of those. */
SlEventRecord *sl_event_record_load (SlStore *store, SlEventKey key, GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlEventRecord, sl_event_record_unref)
