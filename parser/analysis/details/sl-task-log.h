/* A task with its subtasks: their regions and logs in order, on whichever tracks. */

#pragma once

#include "model/sl-span-ref.h"
#include "store/sl-store.h"

#define SL_MAX_TASK_LOG_LINES 40

typedef struct
{
  SlSpanRef place; /* of a region. A log has only its start */
  char *text;
  char *track;
  gboolean is_log;
  gboolean is_incomplete;
} SlTaskLogLine;

typedef struct
{
  SlRange time;
  guint flags;                  /* of its span; it lacks SL_SPAN_COUNTED if too few segments were allowed */
  SL_VEC (SlTaskLogLine) lines; /* the first few */
  guint64 n_lines;
} SlTaskLog;

/* The task has @id and is open at @start, or begins then. */
SlTaskLog *sl_task_log_load (SlStore *store, guint subtrace, guint64 id, gint64 start, guint max_segments,
                             GCancellable *cancellable, GError **error);
void sl_task_log_free (SlTaskLog *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (SlTaskLog, sl_task_log_free)
