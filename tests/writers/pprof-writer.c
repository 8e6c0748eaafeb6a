#include "writers/pprof-writer.h"

#include <string.h>

#include "writers/proto-writer.h"

#define N_FUNCTIONS 20000

struct _PprofWriter
{
  PprofStyle style;
  guint n_types;
  GString *body;
  GString *strings;
  GHashTable *tables[3];
};

enum
{
  STRINGS,
  FUNCTIONS,
  LOCATIONS
};

/* Numbers the texts of a table from 0. Returns whether this one is new. */
static gboolean
number (PprofWriter *self, guint table, const char *text, guint64 *id)
{
  gpointer known;
  gboolean is_new = !g_hash_table_lookup_extended (self->tables[table], text, NULL, &known);

  known = is_new ? GUINT_TO_POINTER (g_hash_table_size (self->tables[table])) : known;
  if (is_new)
    g_hash_table_insert (self->tables[table], g_strdup (text), known);
  *id = table == STRINGS
            ? GPOINTER_TO_UINT (known)
            : (GPOINTER_TO_UINT (known) + 1) * (self->style.is_odd ? G_GUINT64_CONSTANT (0x9e3779b97f4a7c15) : 1);
  return is_new;
}

static guint64
string (PprofWriter *self, const char *text)
{
  guint64 index;

  if (number (self, STRINGS, text, &index))
    proto_bytes (self->strings, 6, text, strlen (text));
  return index;
}

static guint64
function (PprofWriter *self, const char *name)
{
  guint64 id;

  if (number (self, FUNCTIONS, name, &id))
    proto_message (self->body, 5,
                   proto_number (proto_number (proto_number (g_string_new (NULL), 1, id), 2, string (self, name)), 5,
                                 self->style.has_start_lines ? 7 : 0));
  return id;
}

static guint64
location (PprofWriter *self, const char *text)
{
  guint64 id;

  if (!number (self, LOCATIONS, text, &id))
    return id;

  gboolean is_bare = g_str_has_prefix (text, "0x");
  g_auto (GStrv) names = g_strsplit (is_bare ? "" : text, "+", -1);
  GString *message =
      proto_number (proto_number (g_string_new (NULL), 1, id), 3, is_bare ? g_ascii_strtoull (text, NULL, 16) : 0);

  for (guint i = g_strv_length (names); i > 0; i--)
    proto_message (message, 4, proto_number (g_string_new (NULL), 1, function (self, names[i - 1])));
  proto_message (self->body, 4, message);
  return id;
}

PprofWriter *
pprof_writer_new (const PprofStyle *style)
{
  g_auto (GStrv) words = g_strsplit_set (style->types, " /", -1);
  PprofWriter *self =
      g_memdup2 (&(PprofWriter){ *style, g_strv_length (words) / 2, g_string_new (NULL), g_string_new (NULL) },
                 sizeof (PprofWriter));

  for (gsize i = 0; i < G_N_ELEMENTS (self->tables); i++)
    self->tables[i] = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  string (self, "");
  for (char **type = words; *type != NULL; type += 2)
    for (guint field = 1; field <= (type[2] == NULL ? 11 : 1); field += 10)
      proto_message (
          self->body, field,
          proto_number (proto_number (g_string_new (NULL), 1, string (self, type[0])), 2, string (self, type[1])));
  proto_number (self->body, 12, style->period);
  if (style->default_type != NULL)
    proto_number (self->body, 14, string (self, style->default_type));
  return self;
}

static void
put_repeated (PprofWriter *self, GString *out, guint field, const guint64 *numbers, guint n_numbers)
{
  GString *packed = g_string_new (NULL);

  for (guint i = 0; i < n_numbers; i++)
    if (self->style.is_odd)
      proto_number (out, field, numbers[i]);
    else
      sl_put_varint (packed, numbers[i]);
  proto_message (out, field, packed);
}

void
pprof_writer_sample (PprofWriter *self, const char *stack, const gint64 *values, const char *labels)
{
  g_auto (GStrv) frames = g_strsplit (stack, " ", -1), words = g_strsplit_set (labels != NULL ? labels : "", " =", -1);
  guint n_frames = g_strv_length (frames);
  g_autofree guint64 *ids = g_new0 (guint64, n_frames + 1);
  g_autofree guint64 *amounts = g_memdup2 (values, self->n_types * sizeof *values);
  GString *message = g_string_new (NULL);

  for (guint i = 0; i < n_frames; i++)
    ids[n_frames - 1 - i] = location (self, frames[i]);
  put_repeated (self, message, 1, ids, n_frames);
  put_repeated (self, message, 2, amounts, self->n_types);
  for (char **label = words; *label != NULL; label += 2)
    {
      gint64 count;
      gboolean is_number = g_ascii_string_to_signed (label[1], 10, G_MININT64, G_MAXINT64, &count, NULL);

      proto_message (message, 3,
                     proto_number (proto_number (g_string_new (NULL), 1, string (self, label[0])), is_number ? 3 : 2,
                                   is_number ? (guint64) count : string (self, label[1])));
    }
  proto_message (self->body, 2, message);
}

void
pprof_writer_field (PprofWriter *self, guint field, const char *bytes, gsize size)
{
  proto_bytes (self->body, field, bytes, size);
}

void
pprof_writer_pattern (PprofWriter *self, guint field, const char *text)
{
  proto_number (self->body, field, string (self, text));
}

GBytes *
pprof_writer_finish (PprofWriter *self)
{
  GString *all =
      g_string_insert_len (self->body, self->style.is_odd ? 0 : -1, self->strings->str, (gssize) self->strings->len);

  g_string_free (self->strings, TRUE);
  for (gsize i = 0; i < G_N_ELEMENTS (self->tables); i++)
    g_hash_table_unref (self->tables[i]);
  g_free (self);
  return g_string_free_to_bytes (all);
}

/* A function mostly calls the first few of its callees. The last two frames spell the stack's number, so all differ. */
GBytes *
pprof_simulate (guint32 seed, guint n_stacks, gboolean is_odd)
{
  PprofWriter *writer =
      pprof_writer_new (&(PprofStyle){ "samples/count cpu/nanoseconds", NULL, 10000000, is_odd, TRUE });
  g_autoptr (GRand) random = g_rand_new_with_seed (seed);
  g_autoptr (GString) stack = g_string_new (NULL);

  for (guint i = 0; i < n_stacks; i++)
    {
      gint64 count = g_rand_int_range (random, 1, 10);
      guint at = 0;
      char labels[32];

      g_string_truncate (stack, 0);
      for (int depth = g_rand_int_range (random, 8, 29); depth > 0; depth--)
        {
          g_string_append_printf (stack, "example/part%u.(*Worker).step%u ", at % 40, at);
          at = (at * 31 + 1 + (guint) __builtin_ctz (g_rand_int (random) | 1u << 12)) % N_FUNCTIONS;
        }
      g_string_append_printf (stack, "table.find%u row.read%u", i / 1000, i % 1000);
      g_snprintf (labels, sizeof labels, "workload.id=w%u", i % 7);
      pprof_writer_sample (writer, stack->str, (const gint64[]){ count, count * 10000000 }, labels);
    }
  return pprof_writer_finish (writer);
}
