#include "formats/nettrace/sl-nettrace-labels.h"

enum
{
  LABEL_ACTIVITY = 1,
  LABEL_RELATED_ACTIVITY,
  LABEL_TRACE_ID,
  LABEL_SPAN_ID,
  LABEL_TEXT,
  LABEL_NUMBER,
  LABEL_OPCODE,
  LABEL_KEYWORDS,
  LABEL_LEVEL,
  LABEL_VERSION
};

#define IS_LAST 0x80
/* Each event that names a list reads it again. */
#define MAX_LABELS 256

const char *const nt_id_keys[] = { "ActivityId", "RelatedActivityId", "TraceId", "SpanId", NULL };

static const guint8 *
unless_zero (const guint8 *guid)
{
  static const guint8 zero[NT_GUID_SIZE];

  return guid != NULL && memcmp (guid, zero, sizeof zero) != 0 ? guid : NULL;
}

static void
override (NtLabels *self, SlTrait trait, SlCursor *in)
{
  self->traits[trait] = sl_cursor_fixed (in, trait == SL_TRAIT_KEYWORDS ? 8 : 1);
  self->overridden |= in->failed ? 0 : 1u << trait;
}

static void
read_pair (SlCursor *in, gboolean is_text, SlFields *fields)
{
  SlCursor key = nt_take_utf8 (in), text = is_text ? nt_take_utf8 (in) : key;
  gint64 number = is_text ? 0 : sl_cursor_signed (in);

  if (fields == NULL || in->failed)
    return;

  g_autofree char *name = nt_dup_utf8 (key);

  if (is_text)
    sl_fields_add_text (fields, name, (const char *) text.at, (gssize) sl_cursor_left (&text));
  else
    sl_fields_add (fields, name, SL_FIELD_SIGNED)->integer = number;
}

/* Keys with values go to @fields, if it is not NULL. */
static void
read_list (NtLabels *self, SlCursor *in, SlFields *fields)
{
  guint8 head = 0;

  for (guint n_left = MAX_LABELS; !(head & IS_LAST) && !in->failed && n_left > 0; n_left--)
    {
      SlCursor here = *in;

      head = sl_cursor_byte (in);
      switch (head & ~IS_LAST)
        {
        case LABEL_ACTIVITY:
          self->activity = unless_zero (sl_cursor_take (in, NT_GUID_SIZE));
          break;
        case LABEL_RELATED_ACTIVITY:
          self->related_activity = unless_zero (sl_cursor_take (in, NT_GUID_SIZE));
          break;
        case LABEL_TRACE_ID:
          self->trace_id = sl_cursor_take (in, NT_GUID_SIZE);
          break;
        case LABEL_SPAN_ID:
          self->span_id = sl_cursor_take (in, NT_SPAN_ID_SIZE);
          break;
        case LABEL_TEXT:
        case LABEL_NUMBER:
          self->pairs = self->pairs.at != NULL ? self->pairs : here;
          read_pair (in, (head & ~IS_LAST) == LABEL_TEXT, fields);
          break;
        case LABEL_OPCODE:
          override (self, SL_TRAIT_OPCODE, in);
          break;
        case LABEL_KEYWORDS:
          override (self, SL_TRAIT_KEYWORDS, in);
          break;
        case LABEL_LEVEL:
          override (self, SL_TRAIT_LEVEL, in);
          break;
        case LABEL_VERSION:
          override (self, SL_TRAIT_VERSION, in);
          break;
        default:
          in->failed = TRUE;
        }
    }
  in->failed |= !(head & IS_LAST);
}

void
nt_labels_parse (NtLabels *self, SlCursor *in)
{
  *self = (NtLabels){ 0 };
  read_list (self, in, NULL);
}

void
nt_labels_init_for_row (NtLabels *self, const NtRow *row)
{
  *self =
      (NtLabels){ .activity = unless_zero (row->activity), .related_activity = unless_zero (row->related_activity) };
}

void
nt_labels_list (const NtLabels *self, gboolean with_ids, SlFields *fields)
{
  SlCursor pairs = self->pairs;

  if (pairs.at != NULL)
    read_list (&(NtLabels){ 0 }, &pairs, fields);
  if (!with_ids)
    return;
  if (self->activity != NULL)
    sl_fields_add_text (fields, nt_id_keys[0], nt_format_guid (self->activity).text, -1);
  if (self->related_activity != NULL)
    sl_fields_add_text (fields, nt_id_keys[1], nt_format_guid (self->related_activity).text, -1);
  if (self->trace_id != NULL)
    sl_fields_add_bytes (fields, nt_id_keys[2], self->trace_id, NT_GUID_SIZE);
  if (self->span_id != NULL)
    {
      guint8 highest_first[NT_SPAN_ID_SIZE];

      for (int i = 0; i < NT_SPAN_ID_SIZE; i++)
        highest_first[i] = self->span_id[NT_SPAN_ID_SIZE - 1 - i];
      sl_fields_add_bytes (fields, nt_id_keys[3], highest_first, sizeof highest_first);
    }
}
