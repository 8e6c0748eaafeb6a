#include "net-writer.h"

#include <stdlib.h>
#include <string.h>

#define MOST_THREADS 64

enum
{
  TRACE = 1,
  EVENTS,
  METADATA,
  SEQUENCE,
  STACKS,
  THREADS,
  REMOVAL,
  LABELS,
  N_KINDS
};
enum
{
  OBJECT = 1,
  ARRAY = 19,
  FIXED_ARRAY = 22
};

typedef struct
{
  guint32 metadata, number, thread, stack, labels, size;
  guint64 time, activity, related_activity;
} Header;

/* A block that is being filled. */
typedef struct
{
  GByteArray *rows;
  guint32 n_rows;
  guint32 n_written; /* stacks or label lists, since the last sequence point */
  guint64 first_time;
  Header last;
} Block;

struct _NetWriter
{
  NetStyle style;
  GByteArray *out, *body, *row;
  guint64 size;
  Block tables[N_KINDS];
  Block events[MOST_THREADS];
  guint32 numbers[MOST_THREADS];
};

/* Bytes */

static void
put (GByteArray *out, guint64 value, guint size)
{
  value = GUINT64_TO_LE (value);
  g_byte_array_append (out, (const guint8 *) &value, size);
}

static void
put_varint (GByteArray *out, guint64 value)
{
  for (; value >= 0x80; value >>= 7)
    put (out, value | 0x80, 1);
  put (out, value, 1);
}

static void
put_guid (GByteArray *out, guint64 head)
{
  put (out, head, 8);
  put (out, 0, 8);
}

static void
put_text (GByteArray *out, char how, const char *text, gsize length)
{
  if (how == 'u')
    put_varint (out, length);
  if (how != 'w')
    {
      g_byte_array_append (out, (const guint8 *) text, (guint) length);
      return;
    }

  glong n_units;
  g_autofree gunichar2 *units = g_utf8_to_utf16 (text, (glong) length, NULL, &n_units, NULL);

  for (glong i = 0; i <= n_units; i++)
    put (out, units[i], 2);
}

/* Sets the @size bytes at @at to the number of those that follow, and @more. */
static void
put_size (GByteArray *out, guint at, guint size, guint more)
{
  guint64 value = GUINT64_TO_LE (out->len - at - size + more);

  memcpy (out->data + at, &value, size);
}

void
net_pack (GByteArray *out, const char *words)
{
  for (gsize length; words != NULL && *(words += strspn (words, " ")) != '\0'; words += length)
    {
      length = strcspn (words, " ");
      if (g_ascii_isdigit (words[0]))
        put (out, g_ascii_strtoull (words + 2, NULL, 0), (guint) (words[0] - '0'));
      else if (words[0] == 'v')
        put_varint (out, g_ascii_strtoull (words + 2, NULL, 0));
      else
        put_text (out, words[0], words + 2, length - 2);
    }
}

/* Blocks */

static gboolean
is_old (const NetWriter *self)
{
  return self->style.version < 6;
}

static void
write_body (NetWriter *self, guint8 kind)
{
  static const char *const names[] = { [TRACE] = "Trace",
                                       [EVENTS] = "EventBlock",
                                       [METADATA] = "MetadataBlock",
                                       [SEQUENCE] = "SPBlock",
                                       [STACKS] = "StackBlock" };
  GByteArray *out = self->out;

  if (is_old (self))
    {
      g_assert_true (kind < G_N_ELEMENTS (names) && names[kind] != NULL);
      net_pack (out, kind == TRACE ? "1:5 1:5 1:1 4:4 4:4" : "1:5 1:5 1:1 4:2 4:2");
      put (out, strlen (names[kind]), 4);
      put_text (out, 'c', names[kind], strlen (names[kind]));
      put (out, 6, 1);
      put (out, self->body->len, kind != TRACE ? 4 : 0);
      put (out, 0, kind != TRACE ? -(self->size + out->len) % 4 : 0);
    }
  else
    put (out, (guint32) kind << 24 | self->body->len, 4);
  g_byte_array_append (out, self->body->data, self->body->len);
  put (out, 6, is_old (self) ? 1 : 0);
  g_byte_array_set_size (self->body, 0);

  if (self->style.file != NULL)
    {
      self->size += fwrite (out->data, 1, out->len, self->style.file);
      g_byte_array_set_size (out, 0);
    }
}

static void
write_block (NetWriter *self, guint8 kind, Block *block)
{
  if (block->rows->len == 0)
    return;
  if (kind == EVENTS || (kind == METADATA && is_old (self)))
    {
      put (self->body, 20, 2);
      put (self->body, !self->style.is_plain, 2);
      put (self->body, block->first_time, 8);
      put (self->body, block->last.time, 8);
    }
  else if (kind == METADATA)
    put (self->body, 0, 2);
  else if (kind == STACKS || kind == LABELS)
    put (self->body, (guint64) block->n_rows << 32 | (block->n_written + 1), 8);
  g_byte_array_append (self->body, block->rows->data, block->rows->len);
  write_body (self, kind);
  *block = (Block){ g_byte_array_set_size (block->rows, 0), .n_written = block->n_written + block->n_rows };
}

static void
write_tables (NetWriter *self)
{
  for (guint8 kind = 0; kind < (guint8) N_KINDS; kind++)
    write_block (self, kind, &self->tables[kind]);
}

void
net_writer_drain (NetWriter *self)
{
  write_tables (self);
  for (guint thread = 0; thread < MOST_THREADS; thread++)
    write_block (self, EVENTS, &self->events[thread]);
}

void
net_writer_block (NetWriter *self, guint8 kind, const char *body)
{
  net_writer_drain (self);
  net_pack (self->body, body);
  write_body (self, kind);
}

void
net_writer_sequence_point (NetWriter *self, guint64 time, guint flushes)
{
  guint n_threads = 0;

  net_writer_drain (self);
  for (guint thread = 0; thread < MOST_THREADS; thread++)
    n_threads += self->numbers[thread] > 0;
  put (self->body, time, 8);
  put (self->body, flushes, is_old (self) ? 0 : 4);
  put (self->body, n_threads, 4);
  for (guint thread = 0; thread < MOST_THREADS; thread++)
    if (self->numbers[thread] > 0 && is_old (self))
      {
        put (self->body, thread, 8);
        put (self->body, self->numbers[thread], 4);
      }
    else if (self->numbers[thread] > 0)
      {
        put_varint (self->body, thread);
        put_varint (self->body, self->numbers[thread]);
      }
  write_body (self, SEQUENCE);

  self->tables[STACKS].n_written = self->tables[LABELS].n_written = 0;
  if (!is_old (self) && (flushes & NET_FLUSH_THREADS))
    memset (self->numbers, 0, sizeof self->numbers);
}

/* Events */

static void
put_plain_header (NetWriter *self, GByteArray *out, const Header *header)
{
  put (out, (is_old (self) ? 76 : 48) + header->size, 4);
  put (out, header->metadata, 4);
  put (out, header->number, 4);
  put (out, header->thread, 8);
  put (out, header->thread, 8);
  put (out, 0, 4);
  put (out, header->stack, 4);
  put (out, header->time, 8);
  if (is_old (self))
    {
      put_guid (out, header->activity);
      put_guid (out, header->related_activity);
    }
  else
    put (out, header->labels, 4);
  put (out, header->size, 4);
}

static void
put_compressed_header (NetWriter *self, GByteArray *out, const Header *header, const Header *last)
{
  guint32 skipped = header->number - last->number - (!is_old (self) || header->metadata != 0);
  guint present = (header->metadata != last->metadata) | (skipped != 0 || header->thread != last->thread) << 1
                  | (header->thread != last->thread) << 2 | (header->stack != last->stack) << 3
                  | (header->labels != last->labels || header->activity != last->activity) << 4
                  | (header->related_activity != last->related_activity) << 5 | (header->size != last->size) << 7;

  put (out, present, 1);
  if (present & 1)
    put_varint (out, header->metadata);
  if (present & 2)
    {
      put_varint (out, skipped);
      put_varint (out, header->thread);
      put_varint (out, 0);
    }
  if (present & 4)
    put_varint (out, header->thread);
  if (present & 8)
    put_varint (out, header->stack);
  put_varint (out, header->time - last->time);
  if ((present & 16) && is_old (self))
    put_guid (out, header->activity);
  else if (present & 16)
    put_varint (out, header->labels);
  if (present & 32)
    put_guid (out, header->related_activity);
  if (present & 128)
    put_varint (out, header->size);
}

/* Takes the writer's row as its payload. */
static void
add_row (NetWriter *self, Block *block, Header header)
{
  header.size = self->row->len;
  if (self->style.is_plain)
    put_plain_header (self, block->rows, &header);
  else
    put_compressed_header (self, block->rows, &header, &block->last);
  g_byte_array_append (block->rows, self->row->data, self->row->len);
  put (block->rows, 0, self->style.is_plain && is_old (self) ? -header.size % 4 : 0);
  g_byte_array_set_size (self->row, 0);
  block->first_time = block->n_rows++ == 0 ? header.time : block->first_time;
  block->last = header;
}

static guint32
add_stack (Block *stacks, const guint64 *stack)
{
  guint at = stacks->rows->len;

  put (stacks->rows, 0, 4);
  while (*stack != 0)
    put (stacks->rows, *stack++, 8);
  put_size (stacks->rows, at, 4, 0);
  return stacks->n_written + ++stacks->n_rows;
}

static guint32
add_labels (Block *labels, const NetEvent *event)
{
  net_pack (labels->rows, event->labels);
  if (event->labels == NULL && event->related_activity != 0)
    {
      put (labels->rows, 2, 1);
      put_guid (labels->rows, event->related_activity);
    }
  if (event->labels == NULL)
    {
      put (labels->rows, 0x81, 1);
      put_guid (labels->rows, event->activity);
    }
  return labels->n_written + ++labels->n_rows;
}

void
net_writer_event (NetWriter *self, const NetEvent *event)
{
  g_assert_cmpuint (event->thread, <, MOST_THREADS);

  Block *block = &self->events[event->thread];
  Header header = { event->type, self->numbers[event->thread] += 1 + event->n_lost_before, event->thread,
                    .time = event->time };

  header.stack = event->stack != NULL ? add_stack (&self->tables[STACKS], event->stack) : 0;
  if (is_old (self))
    {
      header.activity = event->activity;
      header.related_activity = event->related_activity;
    }
  else if (event->labels != NULL || event->activity != 0)
    header.labels = add_labels (&self->tables[LABELS], event);
  net_pack (self->row, event->payload);
  add_row (self, block, header);
  if (block->rows->len >= self->style.block_size)
    {
      write_tables (self);
      write_block (self, EVENTS, block);
    }
}

void
net_writer_lose (NetWriter *self, guint32 thread, guint32 n_lost)
{
  self->numbers[thread] += n_lost;
}

/* Metadata. Its three lists of fields differ in their order, and in the sizes of their numbers. */

typedef enum
{
  FIRST_LIST,
  SECOND_LIST,
  NEW_LIST
} List;

static const char *put_fields (GByteArray *out, const char *text, List list);

static const char *
put_field_type (GByteArray *out, const char *text, List list)
{
  char *rest;
  gulong code = strtoul (text, &rest, 10);

  put (out, code, list == NEW_LIST ? 1 : 4);
  text = *rest == '{'   ? put_fields (out, rest + 1, list) + 1
         : *rest == '.' ? put_field_type (out, rest + 1, list)
                        : rest;
  if (code != FIXED_ARRAY)
    return text;
  put (out, strtoul (text + 1, &rest, 10), 2);
  return rest;
}

static const char *
put_fields (GByteArray *out, const char *text, List list)
{
  guint count_at = out->len, width = list == NEW_LIST ? 2 : 4;

  put (out, 0, width);
  while (*(text += strspn (text, " ")) != '\0' && *text != '}')
    {
      const char *name = text;
      gsize length = strcspn (text, ":");
      guint size_at = out->len;

      out->data[count_at]++;
      if (list != FIRST_LIST)
        {
          put (out, 0, width);
          put_text (out, list == NEW_LIST ? 'u' : 'w', name, length);
        }
      text = put_field_type (out, name + length + 1, list);
      if (list == FIRST_LIST)
        put_text (out, 'w', name, length);
      else
        put_size (out, size_at, width, list == SECOND_LIST ? width : 0);
    }
  return text;
}

static void
define_old (NetWriter *self, guint32 id, const NetType *type, const char *fields)
{
  GByteArray *row = self->row;

  put (row, id, 4);
  put_text (row, 'w', type->provider, strlen (type->provider));
  put (row, type->id, 4);
  put_text (row, 'w', type->name, strlen (type->name));
  put (row, type->keywords, 8);
  put (row, 0, 4);
  put (row, type->level, 4);
  put_fields (row, self->style.version == 4 ? fields : "", FIRST_LIST);
  if (self->style.version == 5 && type->opcode != 0)
    {
      net_pack (row, "4:1 1:1");
      put (row, type->opcode, 1);
    }
  if (self->style.version == 5)
    {
      guint at = row->len;

      net_pack (row, "4:0 1:2");
      put_fields (row, fields, SECOND_LIST);
      put_size (row, at, 4, (guint) -1);
    }
  add_row (self, &self->tables[METADATA], (Header){ 0 });
}

void
net_writer_define (NetWriter *self, guint32 id, const NetType *type)
{
  const char *fields = type->fields != NULL ? type->fields : "";
  GByteArray *out = self->tables[METADATA].rows;
  guint at = out->len;

  if (is_old (self))
    {
      define_old (self, id, type, fields);
      return;
    }
  put (out, 0, 2);
  put_varint (out, id);
  put_text (out, 'u', type->provider, strlen (type->provider));
  put_varint (out, type->id);
  put_text (out, 'u', type->name, strlen (type->name));
  put_fields (out, fields, NEW_LIST);
  put (out, type->opcode != 0 ? 13 : 11, 2);
  put (out, type->opcode << 8 | 1, type->opcode != 0 ? 2 : 0);
  put (out, type->level << 8 | 8, 2);
  put (out, 3, 1);
  put (out, type->keywords, 8);
  put_size (out, at, 2, 0);
  if (out->len >= self->style.block_size)
    write_tables (self);
}

/* Threads, and the file */

void
net_writer_add_thread (NetWriter *self, guint32 index, guint32 process, guint32 id)
{
  GByteArray *out = self->tables[THREADS].rows;
  guint at = out->len;

  if (is_old (self))
    return;
  put (out, 0, 2);
  put_varint (out, index);
  put (out, 2, 1);
  put_varint (out, process);
  put (out, 3, 1);
  put_varint (out, id);
  put_size (out, at, 2, 0);
}

void
net_writer_remove_thread (NetWriter *self, guint32 index, guint32 n_lost)
{
  g_autofree char *body = g_strdup_printf ("v:%u v:%u", index, self->numbers[index] + n_lost);

  if (is_old (self))
    return;
  net_writer_block (self, REMOVAL, body);
  self->numbers[index] = 0;
}

NetWriter *
net_writer_new (const NetStyle *style)
{
  NetWriter *self = g_new (NetWriter, 1);

  *self = (NetWriter){ *style, g_byte_array_new (), g_byte_array_new (), g_byte_array_new () };
  self->style.block_size = style->block_size != 0 ? style->block_size : 100000;
  for (guint kind = 0; kind < N_KINDS; kind++)
    self->tables[kind].rows = g_byte_array_new ();
  for (guint thread = 0; thread < MOST_THREADS; thread++)
    self->events[thread].rows = g_byte_array_new ();

  net_pack (self->out, is_old (self) ? "c:Nettrace 4:20 c:!FastSerialization.1" : "c:Nettrace 4:0 4:6 4:0");
  net_pack (self->body, "2:2025 2:6 2:1 2:2 2:9 2:30 2:0 2:0 8:0 8:1000000000 4:8");
  net_pack (self->body, is_old (self) ? "4:" G_STRINGIFY (NET_PROCESS) " 4:2 4:1000000"
                                      : "4:1 u:ProcessId u:" G_STRINGIFY (NET_PROCESS));
  write_body (self, TRACE);
  return self;
}

guint64
net_writer_get_size (const NetWriter *self)
{
  return self->size + self->out->len;
}

GBytes *
net_writer_finish (NetWriter *self)
{
  GByteArray *out = self->out;

  net_writer_drain (self);
  net_pack (out, is_old (self) ? "1:1" : "4:0");
  if (self->style.file != NULL && fwrite (out->data, 1, out->len, self->style.file) == out->len)
    g_byte_array_set_size (out, 0);
  for (guint kind = 0; kind < N_KINDS; kind++)
    g_byte_array_unref (self->tables[kind].rows);
  for (guint thread = 0; thread < MOST_THREADS; thread++)
    g_byte_array_unref (self->events[thread].rows);
  g_byte_array_unref (self->body);
  g_byte_array_unref (self->row);
  g_free (self);
  return g_byte_array_free_to_bytes (out);
}
