/* The stacks and the values of an unsegmented trace's samples. The samples themselves lie in its segments. */

#pragma once

#include "io/sl-cursor.h"
#include "model/sl-stack-table.h"
#include "model/sl-value.h"

/* Of a deeper stack, the innermost so many frames are kept. */
#define SL_MAX_SAMPLED_DEPTH 4096

/* Both are numbers in the names of the stacks. */
typedef struct
{
  guint32 function;
  guint32 library; /* or script; 0 if it is not known */
} SlSampledFrame;

typedef struct _SlSampleTable
{
  SlStackTable *stacks; /* whose frames are indexes of these */
  SL_VEC (SlSampledFrame) frames;
  SL_VEC (SlValue) values; /* in place of the format's, if there are any; a zeroed one follows the last */

  /*< private >*/
  SlIdMap by_names;
} SlSampleTable;

SlSampleTable *sl_sample_table_new (void);
void sl_sample_table_free (SlSampleTable *self);

guint32 sl_sample_table_add_frame (SlSampleTable *self, const char *function, const char *library);
/* @frames are leaf first, and are changed. Returns SL_NONE past the limit. */
guint32 sl_sample_table_add_stack (SlSampleTable *self, guint32 *frames, guint n_frames, GError **error);
/* Copies its ID, title, meaning and event, and takes no other text. */
void sl_sample_table_add_value (SlSampleTable *self, const SlValue *value);

/* Appends SlFrame, leaf first. */
void sl_sample_table_read_stack (const SlSampleTable *self, guint32 stack, GArray *frames);
/* That of the innermost frame that has one, or "". */
const char *sl_sample_table_get_library (const SlSampleTable *self, guint32 stack);

void sl_sample_table_save (const SlSampleTable *self, GString *out);
void sl_sample_table_restore (SlSampleTable *self, SlCursor *in);
