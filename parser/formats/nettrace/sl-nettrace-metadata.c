#include "formats/nettrace/sl-nettrace-metadata.h"

#include <glib/gi18n-lib.h>

enum
{
  EXTRA_OPCODE = 1,
  EXTRA_SECOND_FIELDS,
  EXTRA_KEYWORDS,
  EXTRA_TEMPLATE,
  EXTRA_DESCRIPTION,
  EXTRA_PAIR,
  EXTRA_GUID,
  EXTRA_LEVEL,
  EXTRA_VERSION
};

enum
{
  THREAD_NAME = 1,
  THREAD_PROCESS,
  THREAD_ID,
  THREAD_PAIR
};

guint
nt_draft_add_field (NtDraft *self, char *name, NtCode code)
{
  NtField field = { .code = code, .name = (guint32) self->texts->len, .end = self->fields.len + 1 };

  *sl_vec_push (&self->fields) = field;
  sl_put_text (self->texts, name);
  g_free (name);
  return self->fields.len - 1;
}

static void
set_opcode (NtDraft *self, SlCursor *in)
{
  self->type.traits[SL_TRAIT_OPCODE] = sl_cursor_byte (in);
  self->has_opcode = TRUE;
}

/* Version 6. Here and below, a fault fails the cursor. */

static void parse_fields (NtDraft *self, SlCursor *in, guint depth);

static void
parse_field_type (NtDraft *self, SlCursor *in, char *name, guint depth)
{
  NtCode code = sl_cursor_byte (in);
  guint index = nt_draft_add_field (self, name, code);

  in->failed |= depth > NT_MAX_NESTING;
  if (in->failed)
    return;
  if (code == NT_OBJECT)
    parse_fields (self, in, depth + 1);
  else if (code == NT_ARRAY || code == NT_FIXED_ARRAY || code == NT_RELATIVE_ARRAY || code == NT_ABSOLUTE_ARRAY)
    parse_field_type (self, in, g_strdup (""), depth + 1);
  self->fields.at[index].length = code == NT_FIXED_ARRAY ? (guint32) sl_cursor_fixed (in, 2) : 0;
  self->fields.at[index].end = self->fields.len;
}

static void
parse_fields (NtDraft *self, SlCursor *in, guint depth)
{
  for (guint64 left = sl_cursor_fixed (in, 2); left > 0 && !in->failed; left--)
    {
      SlCursor field = sl_cursor_part (in, sl_cursor_fixed (in, 2));

      parse_field_type (self, &field, nt_dup_utf8 (nt_take_utf8 (&field)), depth);
      in->failed |= field.failed;
    }
}

/* Returns FALSE at a kind that is unknown, and so has no known length. */
static gboolean
parse_extras (NtDraft *self, SlCursor in)
{
  while (!in.failed && sl_cursor_left (&in) > 0)
    switch (sl_cursor_byte (&in))
      {
      case EXTRA_OPCODE:
        set_opcode (self, &in);
        break;
      case EXTRA_KEYWORDS:
        self->type.traits[SL_TRAIT_KEYWORDS] = sl_cursor_fixed (&in, 8);
        break;
      case EXTRA_LEVEL:
        self->type.traits[SL_TRAIT_LEVEL] = sl_cursor_byte (&in);
        break;
      case EXTRA_VERSION:
        self->type.traits[SL_TRAIT_VERSION] = sl_cursor_byte (&in);
        break;
      case EXTRA_GUID:
        sl_cursor_take (&in, NT_GUID_SIZE);
        break;
      case EXTRA_PAIR:
        nt_take_utf8 (&in);
        G_GNUC_FALLTHROUGH;
      case EXTRA_TEMPLATE:
      case EXTRA_DESCRIPTION:
        nt_take_utf8 (&in);
        break;
      default:
        return FALSE;
      }
  return !in.failed;
}

static void
parse_row (NtDraft *self, SlCursor *in)
{
  sl_cursor_varint (in);
  self->provider = nt_dup_utf8 (nt_take_utf8 (in));
  self->id = (guint32) sl_cursor_varint (in);
  self->name = nt_dup_utf8 (nt_take_utf8 (in));
  self->type.is_undefined = in->failed;
  parse_fields (self, in, 0);
  if (in->failed)
    self->fields.len = 0;
  self->type.is_partial = !parse_extras (self, sl_cursor_part (in, sl_cursor_fixed (in, 2)));
}

/* Versions 4 and 5 */

static NtCode
read_old_code (SlCursor *in)
{
  guint64 code = sl_cursor_fixed (in, 4);

  return code <= NT_ARRAY ? (NtCode) code : 0;
}

/* A name follows its type, and there are no arrays. */
static void
parse_first_fields (NtDraft *self, SlCursor *in, guint depth)
{
  in->failed |= depth > NT_MAX_NESTING;
  for (guint64 left = sl_cursor_fixed (in, 4); left > 0 && !in->failed; left--)
    {
      NtCode code = read_old_code (in);
      guint index = nt_draft_add_field (self, g_strdup (""), code != NT_ARRAY ? code : 0);

      if (code == NT_OBJECT)
        parse_first_fields (self, in, depth + 1);

      g_autofree char *name = nt_dup_utf16 (nt_take_utf16 (in));

      self->fields.at[index].name = (guint32) self->texts->len;
      self->fields.at[index].end = self->fields.len;
      sl_put_text (self->texts, name);
    }
}

static void parse_second_fields (NtDraft *self, SlCursor *in, guint depth);

static void
parse_second_type (NtDraft *self, SlCursor *in, char *name, guint depth)
{
  NtCode code = read_old_code (in);
  guint index = nt_draft_add_field (self, name, code);

  in->failed |= depth > NT_MAX_NESTING;
  if (!in->failed && code == NT_OBJECT)
    parse_second_fields (self, in, depth + 1);
  else if (!in->failed && code == NT_ARRAY)
    parse_second_type (self, in, g_strdup (""), depth + 1);
  self->fields.at[index].end = self->fields.len;
}

static void
parse_second_fields (NtDraft *self, SlCursor *in, guint depth)
{
  for (guint64 left = sl_cursor_fixed (in, 4); left > 0 && !in->failed; left--)
    {
      SlCursor field = sl_cursor_part (in, sl_cursor_fixed (in, 4) - 4);

      parse_second_type (self, &field, nt_dup_utf16 (nt_take_utf16 (&field)), depth);
      in->failed |= field.failed;
    }
}

static void
parse_tag (NtDraft *self, SlCursor *in)
{
  guint64 size = sl_cursor_fixed (in, 4);
  guint8 kind = sl_cursor_byte (in);
  SlCursor tag = sl_cursor_part (in, size);

  self->type.has_tags |= !in->failed;
  if (kind == EXTRA_OPCODE && size > 0 && !in->failed)
    set_opcode (self, &tag);
  else if (kind == EXTRA_SECOND_FIELDS)
    {
      self->fields.len = 0;
      parse_second_fields (self, &tag, 0);
      self->fields.len = tag.failed ? 0 : self->fields.len;
    }
  self->type.is_partial |= tag.failed;
}

static void
parse_old_row (NtDraft *self, SlCursor *in)
{
  sl_cursor_take (in, 4);
  self->provider = nt_dup_utf16 (nt_take_utf16 (in));
  self->id = (guint32) sl_cursor_fixed (in, 4);
  self->name = nt_dup_utf16 (nt_take_utf16 (in));
  self->type.is_undefined = in->failed;
  self->type.traits[SL_TRAIT_KEYWORDS] = sl_cursor_fixed (in, 8);
  self->type.traits[SL_TRAIT_VERSION] = sl_cursor_fixed (in, 4);
  self->type.traits[SL_TRAIT_LEVEL] = sl_cursor_fixed (in, 4);
  parse_first_fields (self, in, 0);
  self->type.is_partial = in->failed;
  if (in->failed)
    self->fields.len = 0;
  while (!in->failed && sl_cursor_left (in) > 0)
    parse_tag (self, in);
}

/* Types */

/* Returns where it lies in the texts. */
static gsize
keep_text (NtDraft *self, const char *text, gsize length)
{
  g_string_append_c (g_string_append_len (self->texts, text, (gssize) length), '\0');
  return self->texts->len - length - 1;
}

static NtType *
finish (NtDraft *self)
{
  guint implied = g_str_has_suffix (self->name, "Start")  ? NT_OPCODE_START
                  : g_str_has_suffix (self->name, "Stop") ? NT_OPCODE_STOP
                                                          : 0;
  gsize suffix = implied == NT_OPCODE_START ? strlen ("Start") : implied == NT_OPCODE_STOP ? strlen ("Stop") : 0;
  gsize provider = keep_text (self, self->provider, strlen (self->provider));
  gsize name = keep_text (self, self->name, strlen (self->name));
  gsize span_name = keep_text (self, self->name, strlen (self->name) - suffix), key = self->texts->len;
  char id[16];

  g_snprintf (id, sizeof id, "/%u", self->id);
  sl_put_text (g_string_append (self->texts, self->provider), id);

  NtType *type = g_atomic_rc_box_alloc (sizeof *type + self->fields.len * sizeof (NtField) + self->texts->len);
  NtField *fields = (NtField *) (type + 1);

  *type = self->type;
  for (guint i = 0; i < self->fields.len; i++)
    fields[i] = self->fields.at[i];
  type->fields = fields;
  type->n_fields = self->fields.len;
  type->texts = memcpy (fields + self->fields.len, self->texts->str, self->texts->len);
  type->callsite = (SlEventCallsite){ type->texts + key, type->texts + name, type->texts + provider,
                                      self->type.callsite.role, self->type.callsite.topic };
  type->span_name =
      g_str_has_prefix (self->provider, "Microsoft-Windows-DotNETRuntime") ? NULL : type->texts + span_name;
  if (!self->has_opcode)
    type->traits[SL_TRAIT_OPCODE] = implied;
  return type;
}

NtType *
nt_type_parse (const NtHeader *header, SlCursor row)
{
  NtDraft draft = { .texts = g_string_sized_new (255) };

  (header->is_version_6 ? parse_row : parse_old_row) (&draft, &row);
  nt_draft_complete (&draft);

  NtType *type = draft.type.is_undefined ? nt_type_new_undefined () : finish (&draft);

  g_free (draft.provider);
  g_free (draft.name);
  g_string_free (draft.texts, TRUE);
  sl_vec_clear (&draft.fields);
  return type;
}

NtType *
nt_type_new_undefined (void)
{
  NtType *self = g_atomic_rc_box_new (NtType);

  *self = (NtType){ .callsite = { "(no metadata)", "(no metadata)", "", SL_EVENT_PLAIN }, .is_undefined = TRUE };
  return self;
}

/* Threads */

/* One without the system's ID goes by its index, which must not be taken for such an ID. */
static NtThread *
thread_new (guint64 process, guint64 number, gboolean is_index, const char *name)
{
  g_autofree char *digits = g_strdup_printf ("%s%" G_GUINT64_FORMAT, is_index ? "#" : "", number);
  g_autofree char *title = name[0] != '\0' ? g_strdup_printf (_ ("Thread %s (%s)"), digits, name)
                                           : g_strdup_printf (_ ("Thread %s"), digits);
  NtThread *self = g_atomic_rc_box_alloc0 (sizeof *self + strlen (title) + 1);

  self->id = process << 32 | (guint32) (number ^ (number >> 32) * 0x9e3779b9 ^ (is_index ? G_MAXUINT32 : 0));
  g_stpcpy (self->title, title);
  return self;
}

NtThread *
nt_thread_parse (const NtHeader *header, guint64 index, SlCursor row)
{
  guint64 process = header->process, number = index;
  gboolean has_id = FALSE;
  SlCursor name = sl_cursor (NULL, 0);

  while (!row.failed && sl_cursor_left (&row) > 0)
    switch (sl_cursor_byte (&row))
      {
      case THREAD_NAME:
        name = nt_take_utf8 (&row);
        break;
      case THREAD_PROCESS:
        process = sl_cursor_varint (&row);
        break;
      case THREAD_ID:
        number = sl_cursor_varint (&row);
        has_id = TRUE;
        break;
      case THREAD_PAIR:
        nt_take_utf8 (&row);
        nt_take_utf8 (&row);
        break;
      default:
        row.failed = TRUE;
      }

  g_autofree char *text = nt_dup_utf8 (name);
  NtThread *self = thread_new (process, number, !has_id, text);

  self->is_partial = row.failed;
  return self;
}

NtThread *
nt_thread_new_bare (const NtHeader *header, guint64 index)
{
  NtThread *self = thread_new (header->process, index, header->is_version_6, "");

  self->is_partial = header->is_version_6;
  return self;
}
