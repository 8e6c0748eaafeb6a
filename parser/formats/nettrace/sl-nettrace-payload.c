#include "formats/nettrace/sl-nettrace-payload.h"

/* Elements may take no bytes, so a few bytes of metadata could ask for any number of them. */
#define MEMORY_PER_BYTE 256
#define LEAST_MEMORY ((gsize) 1024 * 1024)
#define MOST_MEMORY ((gsize) 64 * 1024 * 1024)

/* Ways in which writers depart from one another, in the order in which they are tried. */
typedef enum
{
  LONG_DATES = 1 << 0,
  SHORT_BOOLEANS = 1 << 1,
  N_DIALECTS = 1 << 2
} Dialect;

typedef struct
{
  const NtHeader *header;
  const NtType *type;
  SlCursor whole;
  SlFields *out;
  guint dialect;
  guint met;           /* the dialects that would have made a difference */
  const guint8 *reach; /* the end of the last array that lies apart */
  gsize n_values;
  gsize memory;
} Reading;

static void read_value (Reading *self, SlCursor *in, const NtField *field, const char *name);

static void
add_owned_text (Reading *self, const char *name, char *text)
{
  sl_fields_add_text (self->out, name, text, -1);
  g_free (text);
}

static void
read_members (Reading *self, SlCursor *in, guint first, guint end)
{
  const NtField *fields = self->type->fields;

  for (guint i = first; i < end && !in->failed && !(self->type->is_built_in && sl_cursor_left (in) == 0);
       i = fields[i].end)
    if (fields[i].code == NT_OBJECT && self->type->texts[fields[i].name] == '\0')
      read_members (self, in, i + 1, fields[i].end);
    else
      read_value (self, in, &fields[i], self->type->texts + fields[i].name);
}

/* Takes @count elements or, if that is negative, all of @in. Code units make one text. */
static void
read_elements (Reading *self, SlCursor *in, const NtField *element, const char *name, gint64 count)
{
  if (element->code == NT_UTF8_UNIT || element->code == NT_UTF16_UNIT)
    {
      guint64 width = element->code == NT_UTF8_UNIT ? 1 : 2;
      SlCursor text = sl_cursor_part (in, count < 0 ? sl_cursor_left (in) / width * width : (guint64) count * width);

      /* A buffer of fixed length is filled up with zeros. */
      while (sl_cursor_left (&text) > 0 && text.end[-1] == 0 && *(text.end - width) == 0)
        text.end -= width;
      add_owned_text (self, name, width == 1 ? nt_dup_utf8 (text) : nt_dup_utf16 (text));
      return;
    }
  sl_fields_add (self->out, name, SL_FIELD_ARRAY);
  while (!in->failed && (count < 0 ? sl_cursor_left (in) > 0 : count-- > 0))
    {
      const guint8 *at = in->at;

      /* Elements of no bytes would cost any time that their count asks for. */
      read_value (self, in, element, "");
      in->failed |= in->at == at;
    }
  sl_fields_add (self->out, "", SL_FIELD_END);
}

static void
read_located (Reading *self, SlCursor *in, const NtField *field, const char *name)
{
  guint64 position = sl_cursor_fixed (in, 2), size = sl_cursor_fixed (in, 2);
  SlCursor from = { field->code == NT_RELATIVE_ARRAY ? in->at : self->whole.at, self->whole.end, in->failed };

  sl_cursor_take (&from, position);

  SlCursor elements = sl_cursor_part (&from, size);

  read_elements (self, &elements, field + 1, name, -1);
  in->failed |= elements.failed;
  self->reach = MAX (self->reach, elements.end);
}

static void
read_date (Reading *self, SlCursor *in, const char *name)
{
  /* The short form counts tenths of a microsecond from 1601. */
  const gint64 seconds_to_1970 = G_GINT64_CONSTANT (11644473600);
  gboolean is_long = (self->dialect & LONG_DATES) != 0;
  guint64 tenths = is_long ? 0 : sl_cursor_fixed (in, 8);
  g_autoptr (GDateTime) date = is_long ? nt_read_calendar_time (in)
                                       : g_date_time_new_from_unix_utc ((gint64) (tenths / 10000000) - seconds_to_1970);
  g_autofree char *text = date != NULL ? g_date_time_format (date, "%m-%dT%H:%M:%S") : NULL;

  self->met |= LONG_DATES;
  in->failed |= text == NULL;
  if (text != NULL)
    add_owned_text (self, name,
                    g_strdup_printf ("%04d-%s.%07dZ", g_date_time_get_year (date), text,
                                     (int) (tenths % 10000000) + 10 * g_date_time_get_microsecond (date)));
}

static void
read_integer (Reading *self, SlCursor *in, const NtField *field, const char *name)
{
  gsize size = field->code == NT_POINTER ? self->header->pointer_size : (gsize) 1 << (field->code - NT_INT8) / 2;
  guint64 value = sl_cursor_fixed (in, size), sign = (guint64) 1 << (8 * size - 1);

  for (guint64 i = 0; field->words != NULL && field->words[i] != NULL; i++)
    if (i == value)
      {
        sl_fields_add_text (self->out, name, field->words[i], -1);
        return;
      }
  if (field->code != NT_POINTER && (field->code - NT_INT8) % 2 == 0)
    sl_fields_add (self->out, name, SL_FIELD_SIGNED)->natural = (value ^ sign) - sign;
  else
    sl_fields_add (self->out, name, SL_FIELD_UNSIGNED)->natural = value;
}

static void
read_real (Reading *self, SlCursor *in, gboolean is_double, const char *name)
{
  union
  {
    guint64 bits;
    double value;
  } wide = { is_double ? sl_cursor_fixed (in, 8) : 0 };
  union
  {
    guint32 bits;
    float value;
  } narrow = { is_double ? 0 : (guint32) sl_cursor_fixed (in, 4) };

  sl_fields_add (self->out, name, SL_FIELD_REAL)->real = is_double ? wide.value : narrow.value;
}

static void
read_value (Reading *self, SlCursor *in, const NtField *field, const char *name)
{
  const guint8 *guid;

  /* Each value is also charged for the fields that may be passed over on the way to it. */
  self->n_values += field->end - (gsize) (field - self->type->fields);
  in->failed |= self->n_values * sizeof (SlField) + self->out->texts.len > self->memory;
  if (in->failed)
    return;

  switch (field->code)
    {
    case NT_OBJECT:
      sl_fields_add (self->out, name, SL_FIELD_OBJECT);
      read_members (self, in, (guint) (field - self->type->fields) + 1, field->end);
      sl_fields_add (self->out, "", SL_FIELD_END);
      break;
    case NT_BOOLEAN32:
      self->met |= SHORT_BOOLEANS;
      sl_fields_add (self->out, name, SL_FIELD_BOOLEAN)->integer =
          sl_cursor_fixed (in, self->dialect & SHORT_BOOLEANS ? 1 : 4) != 0;
      break;
    case NT_BOOLEAN8:
      sl_fields_add (self->out, name, SL_FIELD_BOOLEAN)->integer = sl_cursor_byte (in) != 0;
      break;
    case NT_INT8:
    case NT_UINT8:
    case NT_INT16:
    case NT_UINT16:
    case NT_INT32:
    case NT_UINT32:
    case NT_INT64:
    case NT_UINT64:
    case NT_POINTER:
      read_integer (self, in, field, name);
      break;
    case NT_VARINT:
      sl_fields_add (self->out, name, SL_FIELD_SIGNED)->integer = sl_cursor_signed (in);
      break;
    case NT_VARUINT:
      sl_fields_add (self->out, name, SL_FIELD_UNSIGNED)->natural = sl_cursor_varint (in);
      break;
    case NT_SINGLE:
    case NT_DOUBLE:
      read_real (self, in, field->code == NT_DOUBLE, name);
      break;
    case NT_DATE:
      read_date (self, in, name);
      break;
    case NT_GUID:
      if ((guid = sl_cursor_take (in, NT_GUID_SIZE)) != NULL)
        sl_fields_add_text (self->out, name, nt_format_guid (guid).text, -1);
      break;
    case NT_UTF16_TEXT:
      add_owned_text (self, name, nt_dup_utf16 (nt_take_utf16 (in)));
      break;
    case NT_COUNTED_TEXT:
      add_owned_text (self, name, nt_dup_utf8 (sl_cursor_part (in, sl_cursor_fixed (in, 2))));
      break;
    case NT_UTF8_UNIT:
    case NT_UTF16_UNIT:
      read_elements (self, in, field, name, 1);
      break;
    case NT_ARRAY:
      read_elements (self, in, field + 1, name, (gint64) sl_cursor_fixed (in, 2));
      break;
    case NT_FIXED_ARRAY:
      read_elements (self, in, field + 1, name, field->length);
      break;
    case NT_RELATIVE_ARRAY:
    case NT_ABSOLUTE_ARRAY:
      read_located (self, in, field, name);
      break;
    default:
      in->failed = TRUE;
    }
}

/* Reads it anew. Returns how many bytes are left over, or -1 if there are too few. */
static gssize
attempt (Reading *self, guint dialect, const SlFields *before)
{
  SlCursor in = self->whole;

  self->out->items.len = before->items.len;
  self->out->texts.len = before->texts.len;
  self->dialect = dialect;
  self->reach = in.at;
  self->n_values = 0;
  read_members (self, &in, 0, self->type->n_fields);
  return in.failed ? -1 : in.end - MAX (in.at, self->reach);
}

void
nt_payload_read (const NtHeader *header, const NtType *type, const NtRow *row, SlFields *fields)
{
  const SlFields before = *fields;
  Reading self = { header, type, sl_cursor (row->payload, row->size), fields,
                   .memory =
                       fields->texts.len + MIN (LEAST_MEMORY + (gsize) row->size * MEMORY_PER_BYTE, MOST_MEMORY) };

  for (guint dialect = 0; dialect < N_DIALECTS; dialect++)
    if ((dialect & ~self.met) == 0 && attempt (&self, dialect, &before) == 0)
      return;

  /* Bytes that are left over only leave the fields in no doubt if no dialect would read those otherwise. */
  gssize left = self.met == 0 && type->n_fields > 0 ? attempt (&self, 0, &before) : -1;

  if (left >= 0)
    {
      sl_fields_add_bytes (fields, "(rest)", self.whole.end - left, (gsize) left);
      return;
    }
  fields->items.len = before.items.len;
  fields->texts.len = before.texts.len;
  sl_fields_add_bytes (fields, "(payload)", row->payload, row->size);
}
