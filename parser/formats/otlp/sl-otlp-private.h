/* A child often comes before its parent, or in another file, and no file is held in memory:
 *
 *     readers ─► sorter, by trace ─► link ─► sorter, by time ─► file builder */

#pragma once

#include "formats/otlp/sl-otlp.h"

/* A span, or an event in one. */
typedef struct
{
  SlSortKey key; /* the hash of its trace's ID, then of its own, then a count */
  SlRange time;
  guint64 parent; /* likewise a hash, or 0. That of an event is its span's */
  SlFilePlace labels;
  guint32 callsite;
  guint resource : 31;
  guint is_event : 1;
} OtlpRecord;

typedef struct
{
  const char *name;
  SlFilePlace labels;
  guint32 slots;
} OtlpService;

/* A span as a reader gathers it. Its attributes go straight to the label file. */
typedef struct
{
  char trace[33]; /* its ID, as people know it */
  guint64 id, parent;
  SlRange time;
  GString *name;
  GString *message; /* of its status */
  guint kind;
  guint status;
  guint32 resource;
} OtlpSpan;

enum
{
  OTLP_STATUS_UNSET,
  OTLP_STATUS_OK,
  OTLP_STATUS_ERROR
};

typedef struct
{
  const SlReading *reading;
  SlLoadedTrace *loaded;
  SlLabelFile *labels;
  const char *file; /* that is being read, for messages; or NULL */
  OtlpSpan span;
  GString *text;

  SlSorter *records;
  guint64 n_records, n_spans;
  SlRange time;
  SlIdMap callsites;          /* by hash */
  SL_VEC (guint32) resources; /* their services */
  SL_VEC (OtlpService) services;
  SlIdMap services_by_name;
  gint64 n_played_services;

  guint64 n_untimed, n_orphans, n_cycles, n_copies, n_shared_ids;
} Otlp;

/* sl-otlp.c */

/* A service may be named after its spans are read. Until then it is unknown. */
guint32 otlp_add_resource (Otlp *self);
void otlp_name_resource (Otlp *self, guint32 resource, const char *service);
/* For hexadecimal digits, whatever their case and their leading zeros. It is 0 for none, or for all zeros. */
guint64 otlp_hash_id (const char *text, gsize size);
void otlp_begin_span (Otlp *self, guint32 resource);
void otlp_set_trace (Otlp *self, const char *text, gsize size);
void otlp_end_span (Otlp *self);
/* One of the span that has just ended. Its fields are the label file's present set. */
void otlp_add_event (Otlp *self, gint64 time, const char *name);
void otlp_warn_of_cut (Otlp *self);

/* The key of an attribute, which must not hide a label of every span. */
static inline const char *
otlp_name_attribute (const char *key)
{
  return g_str_equal (key, "status") ? "attribute.status" : key;
}

/* The key of an event's field. Details shows its message. */
static inline const char *
otlp_name_event_field (const char *key)
{
  return g_str_equal (key, "event") || g_str_equal (key, "exception.message") ? "message" : key;
}

/* sl-otlp-json.c */
gboolean otlp_read_json (Otlp *otlp, SlSource *source, GError **error);

/* sl-otlp-proto.c */
gboolean otlp_is_proto (const guint8 *head, gsize size);
gboolean otlp_read_proto (Otlp *self, SlSource *source, gboolean is_framed, GError **error);

/* sl-otlp-link.c */
enum
{
  OTLP_TRACK,
  OTLP_TICKING_TRACK
};

gboolean otlp_link (Otlp *otlp, GError **error);
