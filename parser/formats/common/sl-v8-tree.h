/* V8's tree of calls, in which a sample names its innermost node. A .cpuprofile and a Chrome trace both have these. */

#pragma once

#include "io/text/sl-json.h"
#include "model/sl-sample-table.h"

#define SL_V8_EVENT "JavaScript sample"

/* A sample's weight is the time until the next. */
#define SL_VALUES_OF_V8(how)                                                                                           \
  { "samples",                                                                                                         \
    N_ ("Samples"),                                                                                                    \
    SL_OF_SAMPLES,                                                                                                     \
    SL_UNIT_COUNT,                                                                                                     \
    N_ ("Each is a tick of V8's profiler. Idle ones are left out."),                                                   \
    (how),                                                                                                             \
    .is_estimate = TRUE,                                                                                               \
    .role = SL_EVENT_SAMPLE,                                                                                           \
                                                                                                                       \
    .counts_samples = TRUE,                                                                                            \
    .has_libraries = TRUE },                                                                                           \
  {                                                                                                                    \
    "sampled-time", N_ ("Sampled Time"), SL_OF_SAMPLES, SL_UNIT_NANOSECONDS,                                           \
        N_ ("Each counts for the time until the next, whether the thread ran or waited."), (how),                      \
        .is_estimate = TRUE, .role = SL_EVENT_SAMPLE, .is_weighted = TRUE, .has_libraries = TRUE                       \
  }

typedef struct
{
  guint32 parent; /* or SL_NONE */
  guint32 frame;  /* SL_NONE for the root, and until the node itself is read */
  guint32 stack;  /* SL_NONE until it is asked for */
  gboolean is_idle;
} SlV8Node;

/* A zeroed one is empty. */
typedef struct
{
  SL_VEC (SlV8Node) nodes;
  SlIdMap by_id;
} SlV8Tree;

void sl_v8_tree_clear (SlV8Tree *self);

/* Nodes may come in any order, and name either their children or their parent. */
void sl_v8_tree_add_node (SlV8Tree *self, const SlJsonValue *node, SlSampleTable *table);

/* Sets @stack to that of a sample, which is empty if its node is not known; or to SL_NONE if the thread was idle. */
gboolean sl_v8_tree_find_stack (SlV8Tree *self, gint64 id, SlSampleTable *table, guint32 *stack, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SlV8Tree, sl_v8_tree_clear)
