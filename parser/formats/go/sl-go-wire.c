#include "formats/go/sl-go-wire.h"

#define ARG(n) (1 << (n))

const GoEventSpec go_event_specs[256] = {
  [9] = { "ProcsChange", 2, 0, ARG (1), { "procs" } },
  [10] = { "ProcStart", 2, 0, 0, { "p", "p_seq" } },
  [11] = { "ProcStop", 0, 0, 0 },
  [12] = { "ProcSteal", 3, 0, 0, { "p", "p_seq", "m" } },
  [13] = { "ProcStatus", 2, 0, 0, { "p", "status" } },
  [GO_CREATE] = { "GoCreate", 3, 0, ARG (1) | ARG (2), { "new_g", "new_function" } },
  [GO_CREATE_SYSCALL] = { "GoCreateSyscall", 1, 0, 0, { "new_g" } },
  [GO_START] = { "GoStart", 2, 0, 0, { "g", "seq" } },
  [GO_DESTROY] = { "GoDestroy", 0, 0, 0 },
  [GO_DESTROY_SYSCALL] = { "GoDestroySyscall", 0, 0, 0 },
  [GO_STOP] = { "GoStop", 2, ARG (0), ARG (1), { "reason" } },
  [GO_BLOCK] = { "GoBlock", 2, ARG (0), ARG (1), { "reason" } },
  [GO_UNBLOCK] = { "GoUnblock", 3, 0, ARG (2), { "g", "seq" } },
  [GO_SYSCALL_BEGIN] = { "GoSyscallBegin", 2, 0, ARG (1), { "p_seq" } },
  [GO_SYSCALL_END] = { "GoSyscallEnd", 0, 0, 0 },
  [GO_SYSCALL_END_BLOCKED] = { "GoSyscallEndBlocked", 0, 0, 0 },
  [GO_STATUS] = { "GoStatus", 3, 0, 0, { "g", "m", "status" } },
  [GO_STW_BEGIN] = { "STWBegin", 2, ARG (0), ARG (1), { "kind" } },
  [GO_STW_END] = { "STWEnd", 0, 0, 0 },
  [GO_GC_ACTIVE] = { "GCActive", 1, 0, 0, { "seq" } },
  [GO_GC_BEGIN] = { "GCBegin", 2, 0, ARG (1), { "seq" } },
  [GO_GC_END] = { "GCEnd", 1, 0, 0, { "seq" } },
  [31] = { "GCSweepActive", 1, 0, 0, { "p" } },
  [32] = { "GCSweepBegin", 1, 0, ARG (0) },
  [33] = { "GCSweepEnd", 2, 0, 0, { "swept", "reclaimed" } },
  [34] = { "GCMarkAssistActive", 1, 0, 0, { "g" } },
  [GO_ASSIST_BEGIN] = { "GCMarkAssistBegin", 1, 0, ARG (0) },
  [GO_ASSIST_END] = { "GCMarkAssistEnd", 0, 0, 0 },
  [GO_HEAP_ALLOC] = { "HeapAlloc", 1, 0, 0, { "bytes" } },
  [GO_HEAP_GOAL] = { "HeapGoal", 1, 0, 0, { "bytes" } },
  [GO_LABEL] = { "GoLabel", 1, ARG (0), 0, { "label" } },
  [GO_TASK_BEGIN] = { "UserTaskBegin", 4, ARG (2), ARG (3), { "task", "parent", "name" } },
  [GO_TASK_END] = { "UserTaskEnd", 2, 0, ARG (1), { "task" } },
  [GO_REGION_BEGIN] = { "UserRegionBegin", 3, ARG (1), ARG (2), { "task", "name" } },
  [GO_REGION_END] = { "UserRegionEnd", 3, ARG (1), ARG (2), { "task", "name" } },
  [GO_LOG] = { "UserLog", 4, ARG (1) | ARG (2), ARG (3), { "task", "category", "message" } },
  [GO_SWITCH] = { "GoSwitch", 2, 0, 0, { "g", "seq" } },
  [GO_SWITCH_DESTROY] = { "GoSwitchDestroy", 2, 0, 0, { "g", "seq" } },
  [GO_CREATE_BLOCKED] = { "GoCreateBlocked", 3, 0, ARG (1) | ARG (2), { "new_g", "new_function" } },
  [GO_STATUS_STACK] = { "GoStatusStack", 4, 0, ARG (3), { "g", "m", "status" } },
  /* GODEBUG=traceallocfree=1 */
  [128] = { "Span", 3, 0, 0, { "id", "npages", "kindclass" } },
  [129] = { "SpanAlloc", 3, 0, 0, { "id", "npages", "kindclass" } },
  [130] = { "SpanFree", 1, 0, 0, { "id" } },
  [131] = { "HeapObject", 2, 0, 0, { "id", "type" } },
  [132] = { "HeapObjectAlloc", 2, 0, 0, { "id", "type" } },
  [133] = { "HeapObjectFree", 1, 0, 0, { "id" } },
  [134] = { "GoroutineStack", 2, 0, 0, { "id", "order" } },
  [135] = { "GoroutineStackAlloc", 2, 0, 0, { "id", "order" } },
  [136] = { "GoroutineStackFree", 1, 0, 0, { "id" } },
};

GoRead
go_batch_parse (const guint8 *bytes, gsize size, guint64 offset, GoBatch *batch)
{
  SlCursor cursor = sl_cursor (bytes, size);

  *batch = (GoBatch){ .type = sl_cursor_byte (&cursor), .offset = offset + 1 };
  if (cursor.failed)
    return GO_READ_END;
  if (batch->type == GO_END_OF_GENERATION)
    return GO_READ_OK;
  if (batch->type == GO_EXPERIMENTAL_BATCH)
    sl_cursor_byte (&cursor);
  else if (batch->type != GO_BATCH)
    return GO_READ_DAMAGED;

  guint64 generation = sl_cursor_varint (&cursor);
  batch->generation = cursor.failed ? 0 : generation;
  batch->thread = sl_cursor_varint (&cursor);
  batch->ticks = sl_cursor_varint (&cursor);
  const guint8 *size_field = cursor.at;
  guint64 payload_size = sl_cursor_varint (&cursor);
  if (cursor.failed && sl_cursor_left (&cursor) == 0)
    return GO_READ_CUT;
  if (cursor.failed || payload_size > GO_MAX_BATCH_SIZE || generation == 0)
    return GO_READ_DAMAGED;

  batch->size = (guint32) payload_size;
  batch->has_padded_size = cursor.at - size_field == SL_VARINT_MAX;
  batch->offset = offset + (guint64) (cursor.at - bytes);
  batch->content = payload_size > 0 ? sl_cursor_byte (&cursor) : 0;
  return GO_READ_OK;
}

gboolean
go_sample_read (SlCursor *cursor, GoSample *sample)
{
  if (sl_cursor_left (cursor) == 0)
    return FALSE;
  if (sl_cursor_byte (cursor) != GO_CPU_SAMPLE)
    cursor->failed = TRUE;
  sample->ticks = sl_cursor_varint (cursor);
  sample->thread = sl_cursor_varint (cursor);
  sample->processor = sl_cursor_varint (cursor);
  sample->goroutine = sl_cursor_varint (cursor);
  sample->stack = sl_cursor_varint (cursor);
  return !cursor->failed;
}

GoRead
go_batch_read (SlSource *source, guint64 offset, GoBatch *batch, GCancellable *cancellable, GError **error)
{
  guint8 bytes[GO_MAX_BATCH_HEADER_SIZE + 1];
  gssize got = sl_source_read (source, offset, bytes, sizeof bytes, cancellable, error);
  if (got < 0)
    return GO_READ_FAILED;

  GoRead result = go_batch_parse (bytes, (gsize) got, offset, batch);
  if (result != GO_READ_OK || batch->size == 0)
    return result;

  got = sl_source_read (source, batch->offset + batch->size - 1, bytes, 1, cancellable, error);
  return got < 0 ? GO_READ_FAILED : got == 0 ? GO_READ_CUT : GO_READ_OK;
}
