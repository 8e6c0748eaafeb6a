/* A trace as the window knows it. It reads in the background, and keeps the latest answers for the main thread.
 *
 * Signals: "changed" when more is known of the trace; "stats-changed" when the figures or their query change;
 * "cache-changed" when other segments may be decoded now. */

#pragma once

#include "analysis/boot/sl-boot.h"
#include "analysis/explain/sl-span-table.h"
#include "analysis/stats/sl-stats.h"
#include "analysis/timeline/sl-highlights.h"
#include "paint/timeline/sl-layout.h"

#define SL_TYPE_DOCUMENT (sl_document_get_type ())
G_DECLARE_FINAL_TYPE (SlDocument, sl_document, SL, DOCUMENT, GObject)

typedef enum
{
  SL_READING,
  SL_FOLLOWING, /* it has caught up with a trace that is still being written */
  SL_READ_ALL,
  SL_READ_STOPPED, /* by the user or by an error */
} SlReadState;

typedef struct
{
  SlReadState state;
  double fraction; /* negative if unknown */
  char *error;     /* why reading stopped, unless the user stopped it */

  guint frontier;     /* while it follows, the segments that have been read; otherwise 0 */
  gboolean has_grown; /* its one file has, since all of it was read */

  /* NULL until the first segment is read. */
  SlLodTree *lod_tree;
  SlRowList *rows;
  SlBoot *boot; /* and for good, if the trace is none */
  GStrv warnings;
  GArray *losses;
  SlStoreStatus status;

  SlHighlights *highlights; /* so far */

  /* NULL until all is read. */
  SlStats *by_name;    /* of regions */
  char *dominant_root; /* see sl-dominant-root.h; may stay NULL */

  /* The answer to the query so far, or NULL. */
  SlStats *stats;
  double stats_fraction;
  gboolean stats_are_whole; /* of all the trace. Unless they are final too, they lack CPU times and longest spans */
  gboolean stats_are_final;
  guint stats_frontier;
  char *stats_error;
} SlDocumentState;

/* Begins to read at once. @inputs are SlInput: the files of one trace. */
SlDocument *sl_document_new (GPtrArray *inputs, const SlStoreOptions *options, SlRule *workload);
GPtrArray *sl_document_get_inputs (SlDocument *self);
const SlStoreOptions *sl_document_get_options (SlDocument *self);
void sl_document_set_memory (SlDocument *self, guint64 memory);
/* That of the first address among the inputs, or NULL. */
SlRecorder *sl_document_get_recorder (SlDocument *self);
gboolean sl_document_is_recording (SlDocument *self);

const char *sl_document_get_name (SlDocument *self);
/* The members are replaced before a signal, and must not be kept across one. */
const SlDocumentState *sl_document_peek (SlDocument *self);

/* It must have a level-of-detail tree. */
SlStore *sl_document_get_store (SlDocument *self);
/* Those of its several subtraces, fit to be shown. */
GStrv sl_document_dup_file_names (SlDocument *self);
/* Whether it is all read, and has none. */
gboolean sl_document_lacks_regions (SlDocument *self);
/* Call after work that may have decoded segments. */
void sl_document_note_decoding (SlDocument *self);
/* Reading waits after its first segment until that is on the screen, or for a moment if nothing shows it. */
void sl_document_note_painted (SlDocument *self);
/* A trace that it follows then ends with what there is, and so does its recording. */
void sl_document_stop (SlDocument *self);
void sl_document_resume (SlDocument *self);

const SlQuery *sl_document_get_query (SlDocument *self);
/* Asks for other figures. @query must have the document's workload rule. */
void sl_document_ask (SlDocument *self, SlQuery *query);
/* If the present figures are those of @table, then those of any range within it will be counted from there. */
void sl_document_offer_spans (SlDocument *self, SlSpanTable *table);

/* Changes the figures, and the colours of the timeline. */
void sl_document_set_workload (SlDocument *self, SlRule *workload);
