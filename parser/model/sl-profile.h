/* A profile: sums for stacks, and no timeline. Its records stay as the file has them, since a correction for sampling
 * needs each by itself. */

#pragma once

#include "io/sl-source.h"
#include "model/sl-stack-table.h"
#include "model/sl-value.h"

#define SL_MAX_PROFILE_AMOUNTS (1 << 27)

/* The label by which the records of merged profiles tell their files. */
#define SL_FILE_LABEL "profile.file"

typedef struct
{
  guint32 stack;
  guint32 labels;
} SlProfileRecord;

typedef struct
{
  SlStackTable *table;
  SL_VEC (SlValue) values; /* and a zeroed one after the last */
  SL_VEC (SlProfileRecord) records;
  SL_VEC (gint64) amounts; /* one for each value of each record */
  GPtrArray *labels;       /* as in a segment */
  SlStringPool *label_keys;
  /* The same stacks with their lines, if it has any. Each record in turn has a varint for each of its frames, root
   * first, which is a number in the pool. A second table would take four times as much. */
  SlStringPool *names_with_lines;
  GString *frames_with_lines;
  SL_VEC (guint32) functions; /* of those names, as numbers in the table's */

  /* From here on, it is kept in the disk cache as it lies in memory. */
  guint default_value;
  gboolean has_lines;
  gint64 period;            /* one sample was taken in so many waits, bytes or nanoseconds; 0 if it does not say */
  gboolean is_of_mutexes;   /* it says so. A profile that does not may be, too */
  gboolean has_start_lines; /* which Go writes from 1.20 on */
} SlProfile;

SlProfile *sl_profile_new (void);
void sl_profile_free (SlProfile *self);

/* All values come before any record. Their texts must outlive the profile. */
void sl_profile_add_value (SlProfile *self, const SlValue *value);
/* Fails past the limits. */
gboolean sl_profile_add_record (SlProfile *self, SlFrames frames, guint32 labels, const gint64 *amounts,
                                GError **error);
/* Returns a number in the names with lines. */
guint32 sl_profile_add_frame (SlProfile *self, const SlFrame *frame);
/* The same as sl_profile_add_record() for such numbers, which it changes. All records must be added in one way. */
gboolean sl_profile_add_record_with_lines (SlProfile *self, guint32 *frames, guint n_frames, guint32 labels,
                                           const gint64 *amounts, GError **error);
/* Call after the last record. A part of a profile would pass for all of it, so this fails if @source is damaged. */
gboolean sl_profile_finish (SlProfile *self, SlSource *source, GError **error);

/* Adds the records of @other, which is of the file @file. An empty one takes its values, which must outlive it. Seal
 * its table after the last. */
gboolean sl_profile_merge (SlProfile *self, const SlProfile *other, const char *file, GError **error);

/* The key of the label that best divides the records into workloads, or NULL. */
const char *sl_profile_choose_label (const SlProfile *self);

/* The index of the value with this ID, or SL_NONE. */
guint32 sl_profile_find_value (const SlProfile *self, const char *id);

static inline gint64
sl_profile_get_amount (const SlProfile *self, guint record, guint value)
{
  return self->amounts.at[(gsize) record * self->values.len + value];
}

/* Returns FALSE. */
gboolean sl_profile_refuse_size (GError **error);
