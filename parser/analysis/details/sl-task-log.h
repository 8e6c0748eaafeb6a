/* A task with its subtasks: their regions and logs in order, on whichever tracks. */

#pragma once

#include "model/sl-span-ref.h"
#include "store/sl-store.h"

#define SL_MAX_STORY_LINES 40

typedef struct
{
  SlSpanRef place; /* of a region. A log has only its start */
  char *text;
  char *track;
  gboolean is_log;
  gboolean is_incomplete;
} SlStoryLine;

typedef struct
{
  SlRange time;
  guint flags;                /* of its span; it lacks SL_SPAN_COUNTED if too few segments were allowed */
  SL_VEC (SlStoryLine) lines; /* the first few */
  guint64 n_lines;
} SlStory;

/* The task has @id and is open at @start, or begins then. */
SlStory *sl_story_load (SlStore *store, guint64 id, gint64 start, guint max_segments, GCancellable *cancellable,
                        GError **error);
void sl_story_free (SlStory *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlStory, sl_story_free)
