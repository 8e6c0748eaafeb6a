/* Tracks, and the threads and processes that they stand for. */

#include <glib/gi18n-lib.h>

#include "formats/perfetto/sl-perfetto-private.h"

enum
{
  TRACK_UUID = 1,
  TRACK_NAME = 2,
  TRACK_PROCESS = 3,
  TRACK_THREAD = 4,
  TRACK_PARENT = 5,
  TRACK_COUNTER = 8,
  TRACK_STATIC_NAME = 10,
  TRACK_ATRACE_NAME = 13,

  PROCESS_PID = 1,
  PROCESS_COMMAND = 2,
  PROCESS_NAME = 6,
  PROCESS_LABEL = 8,
  THREAD_PID = 1,
  THREAD_TID = 2,
  THREAD_NAME = 5,

  COUNTER_TYPE = 1,
  COUNTER_UNIT = 4,
  COUNTER_IS_INCREMENTAL = 5,
  N_COUNTER_FIELDS = 6,
  COUNTER_OF_THREAD_TIME = 1,
  COUNTER_OF_INSTRUCTIONS = 2,

  TREE_PROCESS = 1,
  TREE_THREAD = 2,
  TREE_ID = 1,
  TREE_THREAD_NAME = 2,
  TREE_THREAD_PID = 3,
  TREE_PROCESS_COMMAND = 3,
};

static guint32
add (Perfetto *self, SlIdMap *map, guint64 key, PerfettoTrackSort sort, gint32 pid, gint32 tid)
{
  if (self->tracks.len == PERFETTO_MOST_TRACKS)
    {
      if (self->error == NULL)
        g_set_error (&self->error, SL_ERROR, SL_ERROR_LIMIT,
                     _ ("There are more than two million tracks, which is the limit."));
      return 0;
    }
  *sl_vec_push (&self->tracks) = (PerfettoTrack){
    .parent = SL_NONE, .pid = pid, .tid = tid, .sort = (guint8) sort, .unit = 1, .open = SL_NONE, .row = SL_NONE
  };
  return *sl_id_map_put (map, key) = self->tracks.len - 1;
}

static inline guint32
find (Perfetto *self, SlIdMap *map, guint64 key, PerfettoTrackSort sort, gint32 pid, gint32 tid)
{
  guint32 index = sl_id_map_get (map, key);

  return G_LIKELY (index != SL_NONE) ? index : add (self, map, key, sort, pid, tid);
}

guint32
perfetto_find_track (Perfetto *self, guint64 uuid)
{
  return find (self, &self->by_uuid, uuid, PERFETTO_PLAIN_TRACK, 0, 0);
}

guint32
perfetto_find_process (Perfetto *self, gint32 pid)
{
  return find (self, &self->by_pid, (guint32) pid, PERFETTO_PROCESS_TRACK, pid, 0);
}

guint32
perfetto_find_cpu (Perfetto *self, gint32 cpu)
{
  return find (self, &self->by_cpu, (guint32) cpu, PERFETTO_CPU_TRACK, 0, cpu);
}

/* The kernel knows a thread by its ID alone. Sandboxed processes each have a thread of the same ID. */
guint32
perfetto_find_thread (Perfetto *self, gint32 pid, gint32 tid)
{
  guint32 last = sl_id_map_get (&self->by_tid, (guint32) tid);
  guint64 key = (guint64) (guint32) pid << 32 | (guint32) tid;

  if (last != SL_NONE && pid == 0)
    return last;
  if (last != SL_NONE && self->tracks.at[last].pid == 0)
    {
      self->tracks.at[last].pid = pid;
      *sl_id_map_put (&self->by_thread, key) = last;
    }

  guint32 thread = find (self, &self->by_thread, key, PERFETTO_THREAD_TRACK, pid, tid);

  return *sl_id_map_put (&self->by_tid, (guint32) tid) = thread;
}

guint32
perfetto_add_text (Perfetto *self, SlCursor text)
{
  g_autofree char *valid = sl_proto_dup_text (sl_cursor_part (&text, MIN (sl_cursor_left (&text), SL_MAX_NAME)));

  return sl_string_pool_add (self->loaded->texts, valid);
}

static void
rename_track (Perfetto *self, guint32 track, SlCursor name)
{
  if (sl_cursor_left (&name) > 0)
    self->tracks.at[track].name = perfetto_add_text (self, name);
}

guint32
perfetto_read_thread (Perfetto *self, SlCursor descriptor)
{
  guint32 thread = perfetto_find_thread (self, (gint32) sl_proto_find (descriptor, THREAD_PID).value,
                                         (gint32) sl_proto_find (descriptor, THREAD_TID).value);

  rename_track (self, thread, sl_proto_find (descriptor, THREAD_NAME).body);
  return thread;
}

guint32
perfetto_read_process (Perfetto *self, SlCursor descriptor)
{
  guint32 process = perfetto_find_process (self, (gint32) sl_proto_find (descriptor, PROCESS_PID).value);

  g_string_truncate (self->text, 0);
  for (SlProtoField field; sl_proto_next_field (&descriptor, &field);)
    if (field.number == PROCESS_NAME || (field.number == PROCESS_COMMAND && self->tracks.at[process].name == 0))
      rename_track (self, process, field.body);
    else if (field.number == PROCESS_LABEL)
      g_string_append_len (g_string_append (self->text, self->text->len > 0 ? ", " : ""), (const char *) field.body.at,
                           (gssize) sl_cursor_left (&field.body));
  if (self->text->len > 0)
    self->tracks.at[process].labels = perfetto_add_text (self, sl_cursor (self->text->str, self->text->len));
  return process;
}

static void
read_counter (Perfetto *self, PerfettoTrack *track, SlCursor descriptor)
{
  guint64 numbers[N_COUNTER_FIELDS];

  sl_proto_read_numbers (descriptor, numbers, N_COUNTER_FIELDS);
  track->sort = numbers[COUNTER_TYPE] == COUNTER_OF_THREAD_TIME ? PERFETTO_THREAD_TIME_TRACK : PERFETTO_COUNTER_TRACK;
  track->is_incremental = numbers[COUNTER_IS_INCREMENTAL] != 0;
  track->unit = numbers[COUNTER_UNIT] != 0 ? (double) (gint64) numbers[COUNTER_UNIT] : 1;
  if (track->name == 0 && numbers[COUNTER_TYPE] == COUNTER_OF_INSTRUCTIONS)
    track->name = sl_string_pool_add (self->loaded->texts, _ ("Instructions"));
}

/* A UUID that was used before it was described has a track already, which becomes an alias of its thread or process. */
void
perfetto_read_track (Perfetto *self, SlCursor descriptor)
{
  guint64 uuid = sl_proto_find (descriptor, TRACK_UUID).value,
          parent_uuid = sl_proto_find (descriptor, TRACK_PARENT).value;
  SlProtoField thread = sl_proto_find (descriptor, TRACK_THREAD), process = sl_proto_find (descriptor, TRACK_PROCESS);
  guint32 owner = thread.number != 0    ? perfetto_read_thread (self, thread.body)
                  : process.number != 0 ? perfetto_read_process (self, process.body)
                                        : SL_NONE,
          parent = owner == SL_NONE && parent_uuid != 0 ? perfetto_find_track (self, parent_uuid) : owner;

  if (owner != SL_NONE && sl_id_map_get (&self->by_uuid, uuid) == SL_NONE)
    *sl_id_map_put (&self->by_uuid, uuid) = owner;

  guint32 index = perfetto_find_track (self, uuid);
  PerfettoTrack *track = &self->tracks.at[index];

  if (index != parent && parent != SL_NONE)
    track->parent = parent;
  track->is_alias = owner != SL_NONE && index != owner && track->sort == PERFETTO_PLAIN_TRACK;
  for (SlProtoField field; sl_proto_next_field (&descriptor, &field);)
    if ((field.number == TRACK_NAME || field.number == TRACK_STATIC_NAME || field.number == TRACK_ATRACE_NAME)
        && (owner == SL_NONE || track->name == 0))
      rename_track (self, index, field.body);
    else if (field.number == TRACK_COUNTER && owner == SL_NONE && track->sort != PERFETTO_THREAD_TRACK
             && track->sort != PERFETTO_PROCESS_TRACK)
      read_counter (self, track, field.body);
}

void
perfetto_read_process_tree (Perfetto *self, SlCursor tree)
{
  for (SlProtoField entry; sl_proto_next_field (&tree, &entry);)
    {
      gint32 id = (gint32) sl_proto_find (entry.body, TREE_ID).value;
      SlProtoField command;

      if (entry.number == TREE_THREAD)
        rename_track (self, perfetto_find_thread (self, (gint32) sl_proto_find (entry.body, TREE_THREAD_PID).value, id),
                      sl_proto_find (entry.body, TREE_THREAD_NAME).body);
      if (entry.number != TREE_PROCESS)
        continue;
      perfetto_find_thread (self, id, id);
      while (sl_proto_next_field (&entry.body, &command))
        if (command.number == TREE_PROCESS_COMMAND)
          {
            rename_track (self, perfetto_find_process (self, id), command.body);
            break;
          }
    }
}
