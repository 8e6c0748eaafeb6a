/* Walks the events of a generation whose places lie between two ticks, thread by thread, and says which goroutine
 * each thread runs.
 *
 * Events do not name their goroutine. A walk that begins in the middle of a thread finds it in the events that it
 * skips, or failing that in earlier batches, and leaves the answer in the tables for the next walk. */

#pragma once

#include "formats/go/sl-go-tables.h"

/* Room for one more event than a batch holds, so that its end is checked once for each event and not for each byte. */
#define GO_WALK_BUFFER_SIZE (GO_MAX_BATCH_SIZE + 1 + (1 + GO_MAX_ARGUMENTS) * SL_VARINT_MAX)

typedef struct
{
  guint64 goroutine; /* 0 for none */
  guint64 seq;       /* of the event that began its run; 0 for a status or a creation */
} GoRunning;

typedef struct
{
  guint8 type;
  guint64 ticks;
  guint64 place;
  guint64 args[GO_MAX_ARGUMENTS];
  GoRunning before;
  GoRunning after;
  gboolean begins_run;
} GoEvent;

/* Where the reading of a batch stands. Its bytes must lie in a buffer of GO_WALK_BUFFER_SIZE. */
typedef struct
{
  const guint8 *at;
  const guint8 *end;
  guint64 thread;
  guint64 ticks;
  GoRunning running;
} GoPosition;

typedef struct
{
  GoTables *tables;
  guint64 from;
  guint64 to;
  guint next_batch;
  GoEventBatch *batch;
  GoPosition position;
  guint64 processor; /* the last that the thread took, plus 1; or 0 if that is not known */
  GError *error;
  guint8 bytes[GO_WALK_BUFFER_SIZE];
} GoWalk;

GoWalk *go_walk_new (GoTables *tables, guint64 from, guint64 to);
/* Frees the walk, and says whether it stopped for an error. */
gboolean go_walk_finish (GoWalk *self, GError **error);

#define GO_NO_PROCESSOR (G_MAXUINT64 - 1)

/* The processor that the thread last took. GO_NO_PROCESSOR if it has had none, or after an error. */
guint64 go_walk_find_processor (GoWalk *self);

/* Passes quickly over the events of the present batch that come next, while their types are marked in @is_unwanted. */
void go_walk_skip (GoWalk *self, const guint8 is_unwanted[256]);

/* For go_walk_next() alone. */
gboolean go_walk_next_batch (GoWalk *self);
gboolean go_walk_look_back (GoWalk *self);

G_ALWAYS_INLINE static inline guint64
go_read_padded_varint (const guint8 **at, gboolean *is_sound)
{
  guint64 value = *(*at)++;

  if (value < 0x80)
    return value;
  value &= 0x7f;
#pragma GCC unroll 9
  for (guint shift = 7; shift < 7 * SL_VARINT_MAX; shift += 7)
    {
      guint64 byte = *(*at)++;
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80)
        return value;
    }
  *is_sound = FALSE;
  return 0;
}

/* @type is the byte at the position. Returns FALSE, with an event of the type GO_UNREADABLE, if the rest of the batch
 * cannot be read. */
G_ALWAYS_INLINE static inline gboolean
go_position_read_event (GoPosition *self, guint8 type, GoEvent *event)
{
  const guint8 *at = self->at + 1;
  const GoEventSpec *spec = &go_event_specs[type];
  GoRunning *running = &self->running;
  gboolean is_sound = spec->name != NULL;
  guint64 delta = go_read_padded_varint (&at, &is_sound);

#pragma GCC unroll 4
  for (guint i = 0; i < GO_MAX_ARGUMENTS; i++)
    event->args[i] = i < spec->n_arguments ? go_read_padded_varint (&at, &is_sound) : 0;

  event->before = *running;
  event->begins_run = FALSE;
  if (G_UNLIKELY (!is_sound || at > self->end))
    {
      self->at = self->end;
      event->type = GO_UNREADABLE;
      event->ticks = self->ticks;
      event->after = *running = (GoRunning){ 0, 0 };
      return FALSE;
    }
  self->at = at;
  event->type = type;
  event->ticks = self->ticks += delta;

  switch (type)
    {
    case GO_STATUS:
    case GO_STATUS_STACK:
      if (event->args[2] != GO_STATUS_RUNNING
          && (event->args[2] != GO_STATUS_SYSCALL || event->args[1] != self->thread))
        break;
      G_GNUC_FALLTHROUGH;
    case GO_CREATE_SYSCALL:
      *running = (GoRunning){ event->args[0], 0 };
      event->begins_run = TRUE;
      break;
    case GO_START:
    case GO_SWITCH:
    case GO_SWITCH_DESTROY:
      *running = (GoRunning){ event->args[0], event->args[1] };
      event->begins_run = TRUE;
      break;
    case GO_DESTROY:
    case GO_DESTROY_SYSCALL:
    case GO_STOP:
    case GO_BLOCK:
    case GO_SYSCALL_END_BLOCKED:
      *running = (GoRunning){ 0, 0 };
      break;
    default:
      break;
    }
  event->after = *running;
  return TRUE;
}

/* These make up nearly all of any trace. A loop that must be fast has a case for each, in which the type is a constant.
 */
/* clang-format off */
#define GO_COMMON_EVENTS(CASE) \
  CASE (GO_CREATE) CASE (GO_START) CASE (GO_DESTROY) CASE (GO_BLOCK) CASE (GO_UNBLOCK) CASE (GO_SYSCALL_BEGIN) \
  CASE (GO_SYSCALL_END) CASE (GO_HEAP_ALLOC) CASE (GO_TASK_BEGIN) CASE (GO_TASK_END) CASE (GO_REGION_BEGIN) \
  CASE (GO_REGION_END)
/* clang-format on */

/* Reads an event, or returns FALSE and leaves it unread if that is damaged or later than @latest. */
G_ALWAYS_INLINE static inline gboolean
go_position_try_event (GoPosition *self, guint8 type, guint64 latest, GoEvent *event)
{
  GoPosition next = *self;

  if (G_UNLIKELY (!go_position_read_event (&next, type, event) || next.ticks - self->ticks > latest - self->ticks))
    return FALSE;
  *self = next;
  return TRUE;
}

/* A processor whose status is running (1) or in a system call (3) is that of the thread which tells it. */
static inline void
go_walk_record_processor (const GoEvent *event, guint64 *processor)
{
  if (G_UNLIKELY (event->type == GO_PROC_START
                  || (event->type == GO_PROC_STATUS && (event->args[1] == 1 || event->args[1] == 3))))
    *processor = MIN (event->args[0], GO_NO_PROCESSOR - 1) + 1;
}

/* Returns FALSE at the end, or after an error. */
static inline gboolean
go_walk_next (GoWalk *self, GoEvent *event)
{
  GoPosition *position = &self->position;

  while (G_LIKELY (position->at < position->end) || go_walk_next_batch (self))
    {
      go_position_read_event (position, *position->at, event);
      go_walk_record_processor (event, &self->processor);
      event->place = CLAMP (event->ticks, self->batch->floor, self->batch->ceiling);
      if (event->place < self->from)
        continue;

      if (G_UNLIKELY (event->place > self->to))
        {
          position->at = position->end;
          position->running.goroutine = GO_GOROUTINE_UNKNOWN;
          self->processor = 0;
          continue;
        }
      if (G_UNLIKELY (event->before.goroutine == GO_GOROUTINE_UNKNOWN))
        {
          if (!go_walk_look_back (self))
            return FALSE;
          event->before = position->running;
          if (event->after.goroutine == GO_GOROUTINE_UNKNOWN)
            event->after = position->running;
          position->running = event->after;
        }
      return TRUE;
    }
  return FALSE;
}
