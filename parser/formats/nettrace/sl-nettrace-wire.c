#include "formats/nettrace/sl-nettrace-wire.h"

#include <glib/gi18n-lib.h>

#include "text/sl-parse-units.h"

#define MAGIC "Nettrace"
#define OLD_SIGNATURE "\24\0\0\0!FastSerialization.1"
#define NEWEST_VERSION 6
#define HEADER_SIZE 20
#define OLD_HEADER_SIZE 32

/* The tags of objects before version 6. */
enum
{
  TAG_NULL = 1,
  TAG_BEGIN = 5,
  TAG_END = 6
};

#define OLD_TRACE_SIZE 48
#define MAX_OLD_NAME 64
/* The runtime's are 100 KB. Those of version 6 cannot reach 16 MB. */
#define MAX_OLD_BLOCK_SIZE (64 * 1024 * 1024)
#define EVENTS_HEADER_SIZE 20

/* Texts */

SlCursor
nt_take_utf16 (SlCursor *in)
{
  gsize size = 0;

  while (size + 2 <= sl_cursor_left (in) && (in->at[size] != 0 || in->at[size + 1] != 0))
    size += 2;

  SlCursor text = sl_cursor_part (in, size);

  sl_cursor_take (in, 2);
  return text;
}

char *
nt_dup_utf8 (SlCursor text)
{
  return sl_cursor_left (&text) > 0 ? g_utf8_make_valid ((const char *) text.at, (gssize) sl_cursor_left (&text))
                                    : g_strdup ("");
}

/* A .NET string may hold half of a surrogate pair, for which GLib's converters refuse the whole. */
char *
nt_dup_utf16 (SlCursor text)
{
  GString *out = g_string_sized_new (sl_cursor_left (&text) / 2);

  while (sl_cursor_left (&text) >= 2)
    {
      gunichar c = (gunichar) sl_cursor_fixed (&text, 2);

      if (c >> 10 == 0xd800 >> 10 && sl_cursor_left (&text) >= 2 && text.at[1] >> 2 == 0xdc >> 2)
        c = 0x10000 + ((c & 0x3ff) << 10) + ((gunichar) sl_cursor_fixed (&text, 2) & 0x3ff);
      if (c != 0 && c < 0x80)
        g_string_append_c (out, (char) c);
      else
        g_string_append_unichar (out, c != 0 && g_unichar_validate (c) ? c : 0xfffd);
    }
  return g_string_free (out, FALSE);
}

GDateTime *
nt_read_calendar_time (SlCursor *in)
{
  enum
  {
    YEAR,
    MONTH,
    WEEKDAY,
    DAY,
    HOUR,
    MINUTE,
    SECOND,
    MILLISECOND,
    N_PARTS
  };
  int parts[N_PARTS];

  for (int i = 0; i < N_PARTS; i++)
    parts[i] = (int) sl_cursor_fixed (in, 2);

  g_autoptr (GDateTime) second =
      g_date_time_new_utc (parts[YEAR], parts[MONTH], parts[DAY], parts[HOUR], parts[MINUTE], parts[SECOND]);

  return second != NULL && parts[MILLISECOND] < 1000
             ? g_date_time_add (second, parts[MILLISECOND] * G_TIME_SPAN_MILLISECOND)
             : NULL;
}

NtIdText
nt_format_guid (const guint8 *bytes)
{
  static const guint8 order[NT_GUID_SIZE] = { 3, 2, 1, 0, 5, 4, 7, 6, 8, 9, 10, 11, 12, 13, 14, 15 };
  NtIdText id = { { 0 } };
  char *out = id.text;

  for (int i = 0; i < NT_GUID_SIZE; i++)
    {
      if (i >= 4 && i <= 10 && i % 2 == 0)
        *out++ = '-';
      *out++ = "0123456789abcdef"[bytes[order[i]] >> 4];
      *out++ = "0123456789abcdef"[bytes[order[i]] & 15];
    }
  return id;
}

/* Blocks */

static NtBlockKind
kind_of_name (SlCursor name)
{
  static const char *const names[] = { [NT_BLOCK_TRACE] = "Trace",
                                       [NT_BLOCK_EVENTS] = "EventBlock",
                                       [NT_BLOCK_METADATA] = "MetadataBlock",
                                       [NT_BLOCK_SEQUENCE] = "SPBlock",
                                       [NT_BLOCK_STACKS] = "StackBlock" };

  for (NtBlockKind kind = NT_BLOCK_TRACE; kind < G_N_ELEMENTS (names); kind++)
    if (sl_cursor_left (&name) == strlen (names[kind]) && memcmp (name.at, names[kind], sl_cursor_left (&name)) == 0)
      return kind;
  return NT_BLOCK_UNKNOWN;
}

/* An object begins with one for its type. Returns FALSE if this is no object, unless @in has failed. */
static gboolean
parse_old_frame (SlCursor *in, guint64 offset, NtBlock *block)
{
  const guint8 *start = in->at;
  guint8 tag = sl_cursor_byte (in);

  if (tag != TAG_BEGIN)
    return tag == TAG_NULL;
  if (sl_cursor_fixed (in, 2) != (TAG_NULL << 8 | TAG_BEGIN))
    return FALSE;
  sl_cursor_take (in, 8); /* its version, and the least that reads it */

  guint64 length = sl_cursor_fixed (in, 4);

  if (length > MAX_OLD_NAME)
    return FALSE;
  block->kind = kind_of_name (sl_cursor_part (in, length));
  if (sl_cursor_byte (in) != TAG_END)
    return FALSE;
  block->size = block->kind == NT_BLOCK_TRACE ? OLD_TRACE_SIZE : (guint32) sl_cursor_fixed (in, 4);
  block->frame_size = (guint8) (in->at - start);
  block->padding = block->kind != NT_BLOCK_TRACE ? -(offset + block->frame_size) % 4 : 0;
  sl_cursor_take (in, block->padding);
  return block->size <= MAX_OLD_BLOCK_SIZE;
}

/* Reads what the first bytes of a body say of the rest. Returns FALSE if they cannot be right. */
static gboolean
parse_body (const NtHeader *header, SlCursor in, NtBlock *block)
{
  if (block->kind == NT_BLOCK_EVENTS)
    {
      guint64 header_size = sl_cursor_fixed (&in, 2);

      sl_cursor_take (&in, 2);
      block->time.from = nt_header_get_time (header, sl_cursor_fixed (&in, 8));
      block->time.to = nt_header_get_time (header, sl_cursor_fixed (&in, 8));
      block->time.to = MAX (block->time.to, block->time.from);
      block->kind = header_size == block->size ? NT_BLOCK_EMPTY : NT_BLOCK_EVENTS;
      return header_size >= EVENTS_HEADER_SIZE && header_size <= block->size;
    }
  if (block->kind == NT_BLOCK_SEQUENCE)
    {
      block->point.time = nt_header_get_time (header, sl_cursor_fixed (&in, 8));
      block->point.flushes = header->is_version_6 ? (guint32) sl_cursor_fixed (&in, 4) : 0;
    }
  else if (block->kind == NT_BLOCK_STACKS || block->kind == NT_BLOCK_LABELS)
    {
      block->rows.first_id = (guint32) sl_cursor_fixed (&in, 4);
      block->rows.count = (guint32) sl_cursor_fixed (&in, 4);
      return !in.failed && block->rows.count <= block->size / 2;
    }
  return !in.failed;
}

static gboolean
hold (NtWalk *self, guint64 offset, gsize least, GError **error)
{
  gssize got = sl_source_read_some (self->header->source, offset, self->held, least, sizeof self->held,
                                    self->cancellable, error);

  self->held_offset = offset;
  self->n_held = (gsize) MAX (got, 0);
  return got >= 0;
}

/* Returns FALSE if the frame is damaged. */
static gboolean
parse_frame (const NtWalk *self, SlCursor *in, NtBlock *block)
{
  gsize skipped = (gsize) MIN (self->offset - self->held_offset, self->n_held);

  *in = sl_cursor (self->held + skipped, self->n_held - skipped);
  *block = (NtBlock){ .kind = NT_BLOCK_END };
  if (!self->header->is_version_6)
    return parse_old_frame (in, self->offset, block);

  guint32 frame = (guint32) sl_cursor_fixed (in, 4);

  block->size = frame & 0xffffff;
  block->frame_size = 4;
  block->kind = MIN (frame >> 24, NT_BLOCK_UNKNOWN);
  return TRUE;
}

/* The read that finds a block's last byte also brings the next one's first, as far as those have been written. */
NtRead
nt_walk_next (NtWalk *self, NtBlock *block, GError **error)
{
  gboolean is_old = !self->header->is_version_6, is_sound;
  SlCursor in;

  if ((self->n_held == 0 || self->held_offset + 1 != self->offset) && !hold (self, self->offset, 1, error))
    return NT_READ_FAILED;
  for (gsize least = 0;
       is_sound = parse_frame (self, &in, block), self->n_held >= least && self->n_held < sizeof self->held
                                                      && (in.failed || sl_cursor_left (&in) < block->size);)
    if (!hold (self, self->held_offset, least = self->n_held + 1, error))
      return NT_READ_FAILED;
  if (in.failed || !is_sound)
    return in.failed ? NT_READ_CUT : NT_READ_DAMAGED;

  gboolean has_tag = is_old && block->kind != NT_BLOCK_END;

  block->offset = self->held_offset + (guint64) (in.at - self->held);
  if (!parse_body (self->header, sl_cursor (in.at, MIN (sl_cursor_left (&in), block->size)), block))
    block->kind = NT_BLOCK_FAULTY;

  guint64 end = block->offset + block->size + (has_tag ? 1 : 0);

  if (!hold (self, end - 1, 1, error))
    return NT_READ_FAILED;
  if (self->n_held == 0)
    return NT_READ_CUT;
  if (has_tag && self->held[0] != TAG_END)
    return NT_READ_DAMAGED;
  self->offset = end;
  return NT_READ_OK;
}

gboolean
nt_walk_again (NtWalk *self, NtBlock *block, GError **error)
{
  NtRead result = nt_walk_next (self, block, error);

  if (result == NT_READ_CUT || result == NT_READ_DAMAGED)
    sl_source_set_changed_error (error);
  return result == NT_READ_OK;
}

gboolean
nt_block_load (const NtHeader *header, const NtBlock *block, NtBuffer *buffer, SlCursor *body, GError **error)
{
  sl_vec_reserve (buffer, (gsize) block->size + 1);
  *body = sl_cursor (buffer->at, block->size);
  return sl_source_read_exactly (header->source, block->offset, buffer->at, block->size, error);
}

/* Rows */

NtRows
nt_rows_open (const NtHeader *header, SlCursor body)
{
  guint64 header_size = sl_cursor_fixed (&body, 2);
  gboolean is_compressed = (sl_cursor_fixed (&body, 2) & 1) != 0;

  sl_cursor_take (&body, header_size - 4);
  return (NtRows){ body, header->is_version_6, is_compressed, { 0 } };
}

void
nt_rows_read_plain (NtRows *self)
{
  guint64 size = sl_cursor_fixed (&self->cursor, 4);
  SlCursor in = sl_cursor_part (&self->cursor, size);
  NtRow *row = &self->row;

  row->metadata = (guint32) sl_cursor_fixed (&in, 4) & G_MAXINT32;
  row->number = (guint32) sl_cursor_fixed (&in, 4);
  row->thread = sl_cursor_fixed (&in, 8);
  row->writer = sl_cursor_fixed (&in, 8);
  sl_cursor_take (&in, 4); /* the processor */
  row->stack = (guint32) sl_cursor_fixed (&in, 4);
  row->ticks = sl_cursor_fixed (&in, 8);
  if (self->is_version_6)
    row->labels = (guint32) sl_cursor_fixed (&in, 4);
  else
    {
      row->activity = sl_cursor_take (&in, NT_GUID_SIZE);
      row->related_activity = sl_cursor_take (&in, NT_GUID_SIZE);
      sl_cursor_take (&self->cursor, MIN (-size % 4, sl_cursor_left (&self->cursor)));
    }
  row->size = (guint32) sl_cursor_fixed (&in, 4);
  row->payload = sl_cursor_take (&in, row->size);
  self->cursor.failed |= in.failed;
}

/* The header */

/* Ticks times 10^9 would overflow, so the fraction of a second is worked out three digits at a time. */
gint64
nt_scale_ticks (const NtHeader *self, gint64 ticks)
{
  guint64 length = ticks < 0 ? -(guint64) ticks : (guint64) ticks;
  guint64 ns = MIN (length / self->frequency, SL_TIME_MAX / 1000000000 + 1), rest = length % self->frequency;

  for (int i = 0; i < 3; i++, rest = rest * 1000 % self->frequency)
    ns = ns * 1000 + rest * 1000 / self->frequency;
  return ticks < 0 ? -(gint64) ns : (gint64) ns;
}

char *
nt_probe (const guint8 *head, gsize size, GError **error)
{
  /* The version that a reader needs, in the type of the first object. */
  const gsize to_old_version = OLD_HEADER_SIZE - strlen (MAGIC) - 4 + 7;
  SlCursor in = sl_cursor (head, size);

  if (sl_cursor_take (&in, strlen (MAGIC)) == NULL || memcmp (head, MAGIC, strlen (MAGIC)) != 0)
    return NULL;

  gboolean is_old = sl_cursor_fixed (&in, 4) != 0;

  sl_cursor_take (&in, is_old ? to_old_version : 0);

  guint version = (guint) sl_cursor_fixed (&in, 4);

  if (in.failed)
    return g_strdup ("");
  if (is_old && memcmp (head + strlen (MAGIC), OLD_SIGNATURE, sizeof OLD_SIGNATURE - 1) != 0)
    return NULL;
  if (is_old ? version == 4 || version == 5 : version == NEWEST_VERSION)
    return g_strdup (is_old ? "4" : "6");
  return SL_FAIL_NULL (
      error, SL_ERROR_VERSION,
      _ ("This NetTrace file has version %u, and this Spanlight reads versions 4 to %d. Update Spanlight, or "
         "record in one of those."),
      version, NEWEST_VERSION);
}

static void
add_fact (NtHeader *self, char *key, char *value)
{
  if (g_str_equal (key, "ProcessId"))
    self->process = (guint32) g_ascii_strtoull (value, NULL, 10);
  g_ptr_array_add (self->facts, key);
  g_ptr_array_add (self->facts, value);
}

static gboolean
parse_trace (NtHeader *self, SlCursor in)
{
  static const char *const old_keys[] = { "ProcessId", "HardwareThreadCount", "ExpectedCPUSamplingRate" };
  g_autoptr (GDateTime) start = nt_read_calendar_time (&in);

  if (start != NULL && g_date_time_get_year (start) >= 1970 && g_date_time_get_year (start) < 2200)
    self->wall_clock = (g_date_time_to_unix (start) * G_USEC_PER_SEC + g_date_time_get_microsecond (start)) * 1000;
  self->sync_ticks = sl_cursor_fixed (&in, 8);
  self->frequency = sl_cursor_fixed (&in, 8);
  self->pointer_size = (guint) sl_cursor_fixed (&in, 4);
  for (gsize i = 0; !self->is_version_6 && i < G_N_ELEMENTS (old_keys); i++)
    add_fact (self, g_strdup (old_keys[i]), g_strdup_printf ("%u", (guint) sl_cursor_fixed (&in, 4)));
  for (guint64 left = self->is_version_6 ? sl_cursor_fixed (&in, 4) : 0;
       left > 0 && !in.failed && self->facts->len < G_MAXUINT16; left--)
    {
      char *key = nt_dup_utf8 (nt_take_utf8 (&in));

      add_fact (self, key, nt_dup_utf8 (nt_take_utf8 (&in)));
    }
  if (in.failed || self->frequency == 0 || self->frequency > SL_MAX_RATE
      || (self->pointer_size != 4 && self->pointer_size != 8))
    return FALSE;
  self->ns_per_tick = 1000000000 % self->frequency == 0 ? (gint64) (1000000000 / self->frequency) : 0;
  return TRUE;
}

gboolean
nt_header_read (NtHeader *self, SlSource *source, GCancellable *cancellable, GError **error)
{
  guint8 reserved = 0;
  NtBuffer buffer = { 0 };
  NtBlock block;
  SlCursor body;

  *self = (NtHeader){ .source = source, .frequency = 1, .facts = g_ptr_array_new_with_free_func (g_free) };
  if (sl_source_read (source, strlen (MAGIC), &reserved, 1, cancellable, error) < 0)
    return FALSE;
  self->is_version_6 = reserved == 0;

  NtWalk walk = { self, self->is_version_6 ? HEADER_SIZE : OLD_HEADER_SIZE, cancellable };
  NtRead result = nt_walk_next (&walk, &block, error);

  if (result == NT_READ_OK && !nt_block_load (self, &block, &buffer, &body, error))
    result = NT_READ_FAILED;
  if (result == NT_READ_OK && (block.kind != NT_BLOCK_TRACE || !parse_trace (self, body)))
    result = NT_READ_DAMAGED;
  sl_vec_clear (&buffer);
  self->first_block = walk.offset;

  if (result == NT_READ_CUT)
    g_set_error (error, SL_ERROR, SL_ERROR_READ,
                 _ ("This NetTrace file is cut off inside its header, and holds no events. Copy or record it again."));
  else if (result == NT_READ_DAMAGED)
    g_set_error (error, SL_ERROR, SL_ERROR_READ,
                 _ ("The header of this NetTrace file is damaged: it states no usable clock or pointer size. Copy or "
                    "record it again."));
  return result == NT_READ_OK;
}

void
nt_header_clear (NtHeader *self)
{
  g_clear_pointer (&self->facts, g_ptr_array_unref);
}
