/* Fields come in any order, so the message is walked once for each layer: strings, functions, locations, samples. */

#include "formats/pprof/sl-pprof-private.h"

#include "io/sl-protobuf.h"

#include <glib/gi18n-lib.h>

#define MAX_SIZE (1 << 30)
#define MAX_SAMPLE_TYPES 256
#define MAX_EXPANSION 100
#define CHUNK_SIZE (1 << 20)

/* The numbers of the fields, from profile.proto. */
enum
{
  SAMPLE_TYPE = 1,
  SAMPLE,
  MAPPING,
  LOCATION,
  FUNCTION,
  STRING,
  DROP_FRAMES,
  KEEP_FRAMES,
  TIME,
  DURATION,
  PERIOD_TYPE,
  PERIOD,
  COMMENT,
  DEFAULT_TYPE,
  DOC_URL,
  N_FIELDS
};
enum
{
  TYPE_NAME = 1,
  TYPE_UNIT
};
enum
{
  SAMPLE_LOCATION = 1,
  SAMPLE_VALUE,
  SAMPLE_LABEL
};
enum
{
  LABEL_KEY = 1,
  LABEL_TEXT,
  LABEL_NUMBER,
  LABEL_UNIT
};
enum
{
  MAPPING_FILE = 5,
  MAPPING_BUILD
};
enum
{
  LOCATION_ID = 1,
  LOCATION_ADDRESS = 3,
  LOCATION_LINE
};
enum
{
  LINE_FUNCTION = 1,
  LINE_NUMBER
};
enum
{
  FUNCTION_ID = 1,
  FUNCTION_NAME,
  FUNCTION_SYSTEM_NAME,
  FUNCTION_FILE,
  FUNCTION_START_LINE
};

/* Its frames, innermost first. */
typedef struct
{
  guint32 first;
  guint32 end;
} Location;

typedef struct
{
  SlLoadedTrace *loaded;
  SlProfile *profile;
  GCancellable *cancellable;
  GError *error; /* the first */
  SL_VEC (guint8) bytes;
  guint64 numbers[N_FIELDS];
  const char *period; /* for people, or NULL */

  SlStringPool *texts;
  SL_VEC (guint32) strings; /* numbers in the texts */
  SlIdMap function_ids;
  SL_VEC (SlFrame) functions; /* whose texts are borrowed */
  SlIdMap location_ids;
  SL_VEC (Location) locations;
  SL_VEC (guint32) lines;
  GHashTable *label_sets; /* GBytes, to an index of the profile's labels */
  gsize n_label_bytes;
  GRegex *drop_frames, *keep_frames; /* or NULL */
  SL_VEC (guint8) verdicts;          /* of those, by name */
  guint64 n_expanded;                /* the bytes of the frames and labels that samples have referred to */

  /* Of the present sample. */
  SL_VEC (guint32) frames;
  SL_VEC (gint64) amounts;
  GString *labels;
} Reader;

static void
reader_clear (Reader *self)
{
  sl_vec_clear (&self->bytes);
  sl_string_pool_free (self->texts);
  sl_vec_clear (&self->strings);
  sl_id_map_clear (&self->function_ids);
  sl_vec_clear (&self->functions);
  sl_id_map_clear (&self->location_ids);
  sl_vec_clear (&self->locations);
  sl_vec_clear (&self->lines);
  g_hash_table_unref (self->label_sets);
  g_clear_pointer (&self->drop_frames, g_regex_unref);
  g_clear_pointer (&self->keep_frames, g_regex_unref);
  sl_vec_clear (&self->verdicts);
  sl_vec_clear (&self->frames);
  sl_vec_clear (&self->amounts);
  g_string_free (self->labels, TRUE);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Reader, reader_clear)

static gboolean
is_message (guint64 number)
{
  return number < STRING || number == PERIOD_TYPE;
}

/* Other formats in protobuf begin with a message in field 1 too, such as Perfetto's and OpenTelemetry's. */
static gboolean
is_value_type (SlCursor body)
{
  for (SlProtoField field; sl_proto_next_field (&body, &field);)
    if (field.number > TYPE_UNIT + 1 || field.type != SL_PROTO_VARINT)
      return FALSE;
  return TRUE;
}

/* There is no magic number. But a profile soon has a message that begins with a small number, or an empty string, and
 * both take a byte that no text holds. */
gboolean
pprof_is_proto (const guint8 *head, gsize size)
{
  SlCursor in = sl_cursor (head, size);
  SlProtoField field = { 0 };

  while (sl_proto_next_field (&in, &field) && field.number < N_FIELDS)
    {
      if (field.number != COMMENT
          && field.type != (is_message (field.number) || field.number == STRING ? SL_PROTO_BYTES : SL_PROTO_VARINT))
        return FALSE;
      if (field.number == STRING)
        return sl_cursor_left (&field.body) == 0;
      if (field.number == SAMPLE_TYPE && !is_value_type (field.body))
        return FALSE;
      if (is_message (field.number) && sl_cursor_left (&field.body) > 0 && *field.body.at <= (LOCATION_ADDRESS << 3)
          && (*field.body.at % 8 == 0 || field.number == SAMPLE))
        return sl_proto_read_numbers (field.body, &(guint64){ 0 }, 1);
    }
  /* The first sample may be longer than the head. */
  return size == SL_FORMAT_HEAD_SIZE && in.failed && field.number == SAMPLE && field.type == SL_PROTO_BYTES;
}

/* @fault is the middle of a sentence, and has one %s for @number. */
static void
refuse (Reader *self, const char *fault, guint64 number)
{
  g_autofree char *middle = g_strdup_printf (fault, sl_humanize_count (number).text);

  if (self->error == NULL)
    g_set_error (&self->error, SL_ERROR, SL_ERROR_READ,
                 _ ("The profile is cut off or damaged: %s. Copy or record it again."), middle);
}

static void
check_message (Reader *self, gboolean is_whole, const guint8 *start)
{
  if (!is_whole)
    refuse (self, _ ("the field at byte %s is not whole"), (guint64) (start - self->bytes.at));
}

#define READ_NUMBERS(self, in, numbers)                                                                                \
  check_message (self, sl_proto_read_numbers (in, numbers, G_N_ELEMENTS (numbers)), (in).at)

static const char *
get_string (Reader *self, guint64 index)
{
  if (index < self->strings.len)
    return sl_string_pool_get (self->texts, self->strings.at[index]);
  refuse (self, _ ("it lacks string %s"), index);
  return "";
}

static void
load (Reader *self, SlSource *source)
{
  for (gssize size = CHUNK_SIZE; size == CHUNK_SIZE && self->error == NULL; self->bytes.len += (guint) MAX (size, 0))
    {
      sl_vec_reserve (&self->bytes, (gsize) self->bytes.len + CHUNK_SIZE);
      size = sl_source_read (source, self->bytes.len, self->bytes.at + self->bytes.len, CHUNK_SIZE, self->cancellable,
                             &self->error);
      if (size > 0 && self->bytes.len >= MAX_SIZE)
        g_set_error (&self->error, SL_ERROR, SL_ERROR_LIMIT,
                     _ ("The profile unpacks to more than 1 GB, which is the limit."));
    }
}

static void
walk (Reader *self, guint64 number, void (*read) (Reader *self, SlCursor body))
{
  SlCursor in = sl_cursor (self->bytes.at, self->bytes.len);
  const guint8 *start = in.at;

  for (SlProtoField field; self->error == NULL && sl_proto_next_field (&in, &field); start = in.at)
    if (field.number == number && !g_cancellable_set_error_if_cancelled (self->cancellable, &self->error))
      read (self, field.body);
  check_message (self, !in.failed, start);
}

static void
read_string (Reader *self, SlCursor body)
{
  g_autofree char *text = g_utf8_make_valid ((const char *) body.at, (gssize) sl_cursor_left (&body));

  *sl_vec_push (&self->strings) = sl_string_pool_add (self->texts, text);
}

/* The first is the program's own. */
static void
read_mapping (Reader *self, SlCursor body)
{
  guint64 numbers[MAPPING_BUILD + 1];

  READ_NUMBERS (self, body, numbers);
  get_string (self, numbers[MAPPING_BUILD]);
  if (get_string (self, numbers[MAPPING_FILE])[0] != '\0' && self->loaded->facts->len == 0)
    sl_loaded_trace_add_fact (self->loaded, _ ("Program"), get_string (self, numbers[MAPPING_FILE]));
}

static void
read_comment (Reader *self, SlCursor body)
{
  while (sl_cursor_left (&body) > 0 && self->loaded->facts->len < 100)
    sl_loaded_trace_add_fact (self->loaded, _ ("Comment"), get_string (self, sl_cursor_varint (&body)));
}

/* A mutex profile's period is a share of its waits, and any other's an amount of its unit. */
static void
read_period (Reader *self, SlCursor body)
{
  guint64 numbers[TYPE_UNIT + 1];
  gint64 period = (gint64) self->numbers[PERIOD];

  READ_NUMBERS (self, body, numbers);

  const char *unit = get_string (self, numbers[TYPE_UNIT]);
  SlValue value = { .unit = pprof_parse_unit (unit) };
  gboolean is_foreign = value.unit == SL_UNIT_COUNT && unit[0] != '\0' && !g_str_equal (unit, "count");

  self->profile->period = MAX (period, 0);
  if (period > 1)
    self->period = sl_loaded_trace_keep_text (self->loaded, "%s%s%s", sl_value_format (&value, period).text,
                                              is_foreign ? " " : "", is_foreign ? unit : "");
}

static void
read_sample_type (Reader *self, SlCursor body)
{
  guint64 numbers[TYPE_UNIT + 1];

  READ_NUMBERS (self, body, numbers);
  if (self->profile->values.len == MAX_SAMPLE_TYPES)
    refuse (self, _ ("it has more than %s sample types"), MAX_SAMPLE_TYPES);
  pprof_add_value (self->loaded, get_string (self, numbers[TYPE_NAME]), get_string (self, numbers[TYPE_UNIT]),
                   self->period);
}

static void
read_function (Reader *self, SlCursor body)
{
  guint64 numbers[FUNCTION_START_LINE + 1];

  READ_NUMBERS (self, body, numbers);

  const char *name = get_string (self, numbers[FUNCTION_NAME]),
             *system_name = get_string (self, numbers[FUNCTION_SYSTEM_NAME]);
  guint32 *known = sl_id_map_put (&self->function_ids, numbers[FUNCTION_ID]);
  if (*known != SL_NONE)
    refuse (self, _ ("two functions have the ID %s, as when two profiles are joined"), numbers[FUNCTION_ID]);
  *known = self->functions.len;
  *sl_vec_push (&self->functions) =
      (SlFrame){ (char *) (name[0] != '\0' ? name : system_name), (char *) get_string (self, numbers[FUNCTION_FILE]) };
  self->profile->has_start_lines |= numbers[FUNCTION_START_LINE] != 0;
}

/* A few bytes can refer to a long list or text, any number of times. */
static gboolean
expand (Reader *self, gsize size)
{
  self->n_expanded += size;
  if (self->n_expanded > MAX_EXPANSION * (self->bytes.len + (guint64) 1024 * 1024) && self->error == NULL)
    g_set_error (&self->error, SL_ERROR, SL_ERROR_LIMIT,
                 _ ("The profile's samples expand to more than %d times its size, which is the limit."), MAX_EXPANSION);
  return self->error == NULL;
}

static void
read_location (Reader *self, SlCursor body)
{
  guint64 numbers[LOCATION_ADDRESS + 1], line[LINE_NUMBER + 1];
  guint32 first = self->lines.len;

  READ_NUMBERS (self, body, numbers);
  for (SlProtoField field; sl_proto_next_field (&body, &field);)
    if (field.number == LOCATION_LINE)
      {
        READ_NUMBERS (self, field.body, line);

        guint32 index = sl_id_map_get (&self->function_ids, line[LINE_FUNCTION]);
        SlFrame frame = index != SL_NONE ? self->functions.at[index] : (SlFrame){ (char *) "", (char *) "" };

        if (index == SL_NONE && line[LINE_FUNCTION] != 0)
          refuse (self, _ ("it lacks function %s"), line[LINE_FUNCTION]);
        if (!expand (self, strlen (frame.function) + strlen (frame.file)))
          return;
        frame.line = (guint64) MAX ((gint64) line[LINE_NUMBER], 0);
        *sl_vec_push (&self->lines) = frame.function[0] != '\0'
                                          ? sl_profile_add_frame (self->profile, &frame)
                                          : pprof_name_address (self->profile, numbers[LOCATION_ADDRESS]);
      }
  if (self->lines.len == first)
    *sl_vec_push (&self->lines) = pprof_name_address (self->profile, numbers[LOCATION_ADDRESS]);

  guint32 *known = sl_id_map_put (&self->location_ids, numbers[LOCATION_ID]);

  if (*known != SL_NONE)
    refuse (self, _ ("two locations have the ID %s"), numbers[LOCATION_ID]);
  *known = self->locations.len;
  *sl_vec_push (&self->locations) = (Location){ first, self->lines.len };
}

/* Samples */

static void
add_frames (Reader *self, guint64 id)
{
  guint32 index = sl_id_map_get (&self->location_ids, id);

  if (index == SL_NONE)
    refuse (self, _ ("it lacks location %s"), id);
  else if (self->frames.len + (self->locations.at[index].end - self->locations.at[index].first) > SL_MAX_FRAMES)
    sl_profile_refuse_size (&self->error);
  else if (expand (self, (self->locations.at[index].end - self->locations.at[index].first) * sizeof (guint32)))
    for (guint32 line = self->locations.at[index].first; line < self->locations.at[index].end; line++)
      *sl_vec_push (&self->frames) = self->lines.at[line];
}

static void
add_label (Reader *self, SlCursor body)
{
  guint64 numbers[LABEL_UNIT + 1];
  gsize before = self->labels->len;

  READ_NUMBERS (self, body, numbers);
  sl_string_pool_add (self->profile->label_keys, get_string (self, numbers[LABEL_KEY]));
  sl_put_text (self->labels, get_string (self, numbers[LABEL_KEY]));
  if (numbers[LABEL_TEXT] == 0 && (numbers[LABEL_NUMBER] != 0 || numbers[LABEL_UNIT] != 0))
    g_string_append_printf (self->labels, "%" G_GINT64_FORMAT "%s%s", (gint64) numbers[LABEL_NUMBER],
                            numbers[LABEL_UNIT] != 0 ? " " : "", get_string (self, numbers[LABEL_UNIT]));
  sl_put_text (self->labels, get_string (self, numbers[LABEL_TEXT]));
  expand (self, self->labels->len - before);
  if (self->n_label_bytes + self->labels->len > MAX_SIZE && self->error == NULL)
    g_set_error (&self->error, SL_ERROR, SL_ERROR_LIMIT,
                 _ ("The profile's labels take more than 1 GB, which is the limit."));
}

static guint32
keep_labels (Reader *self)
{
  if (self->labels->len == 0)
    return 0;

  g_autoptr (GBytes) text = g_bytes_new_static (self->labels->str, self->labels->len);
  guint32 index = GPOINTER_TO_UINT (g_hash_table_lookup (self->label_sets, text));

  if (index != 0)
    return index;

  char *labels = g_ref_string_new_len (self->labels->str, (gssize) self->labels->len);

  self->n_label_bytes += self->labels->len;
  g_hash_table_insert (self->label_sets, g_bytes_new_static (labels, self->labels->len),
                       GUINT_TO_POINTER (self->profile->labels->len));
  g_ptr_array_add (self->profile->labels, labels);
  return self->profile->labels->len - 1;
}

static GRegex *
compile_frames (Reader *self, int field)
{
  const char *pattern = get_string (self, self->numbers[field]);
  g_autofree char *loaded = g_strdup_printf ("\\A(?:%s)\\z", pattern);
  GRegex *regex = pattern[0] != '\0' ? g_regex_new (loaded, 0, 0, NULL) : NULL;

  if (regex == NULL && pattern[0] != '\0')
    sl_loaded_trace_warn (self->loaded, SL_WARN_OF_ODDITY,
                          _ ("The profile's “%s” is no valid pattern, and was not applied."),
                          field == DROP_FRAMES ? "drop_frames" : "keep_frames");
  return regex;
}

/* As pprof does, it matches a C++ name without its arguments. */
static gboolean
judge_frame (Reader *self, const char *name)
{
  const char *end = name += name[0] == '.';

  while (*end != '\0' && *end != '(')
    end += g_str_has_prefix (end, "operator()") ? strlen ("operator()") : 1;
  while (g_str_has_prefix (end, "(anonymous namespace)"))
    end += 1 + strcspn (end + 1, "(");

  g_autofree char *plain = g_strndup (name, (gsize) (end - name));
  GError *fault = NULL;
  gboolean is_dropped =
      self->error == NULL && g_regex_match_full (self->drop_frames, plain, -1, 0, 0, NULL, &fault)
      && (self->keep_frames == NULL || !g_regex_match_full (self->keep_frames, plain, -1, 0, 0, NULL, &fault));

  if (fault != NULL)
    g_set_error (&self->error, SL_ERROR, SL_ERROR_LIMIT, _ ("The profile's “drop_frames” cannot be applied: %s."),
                 fault->message);
  g_clear_error (&fault);
  return is_dropped;
}

static gboolean
is_dropped (Reader *self, guint32 frame)
{
  enum
  {
    UNKNOWN,
    KEPT,
    DROPPED
  };
  guint32 name = self->profile->functions.at[frame];

  sl_vec_extend (&self->verdicts, name + 1);
  g_assert (self->verdicts.at != NULL);
  if (self->verdicts.at[name] == UNKNOWN)
    self->verdicts.at[name] =
        judge_frame (self, sl_string_pool_get (self->profile->table->names, name)) ? DROPPED : KEPT;
  return self->verdicts.at[name] == DROPPED;
}

/* Returns how many of the innermost frames go. Those at the root stay, so that no stack becomes empty. */
static guint
count_dropped (Reader *self)
{
  guint count = self->drop_frames != NULL ? self->frames.len : 0;

  while (count > 0 && is_dropped (self, self->frames.at[count - 1]))
    count--;
  while (count > 0 && !is_dropped (self, self->frames.at[count - 1]))
    count--;
  return count;
}

static void
read_sample (Reader *self, SlCursor body)
{
  const guint8 *start = body.at;

  self->frames.len = self->amounts.len = 0;
  g_string_truncate (self->labels, 0);
  for (SlProtoField field; self->error == NULL && sl_proto_next_field (&body, &field); body.failed |= field.body.failed)
    if (field.number == SAMPLE_LABEL)
      add_label (self, field.body);
    else if (field.number == SAMPLE_LOCATION)
      while (sl_cursor_left (&field.body) > 0 && self->error == NULL)
        add_frames (self, sl_cursor_varint (&field.body));
    else if (field.number == SAMPLE_VALUE)
      while (sl_cursor_left (&field.body) > 0 && self->amounts.len <= MAX_SAMPLE_TYPES)
        *sl_vec_push (&self->amounts) = (gint64) sl_cursor_varint (&field.body);

  check_message (self, !body.failed, start);
  if (self->amounts.len != self->profile->values.len)
    refuse (self, _ ("sample %s does not have one value for each sample type"), self->profile->records.len + 1);
  guint n_dropped = self->error == NULL ? count_dropped (self) : 0;

  if (self->error == NULL)
    pprof_add_record (self->profile, n_dropped > 0 ? self->frames.at + n_dropped : self->frames.at,
                      self->frames.len - n_dropped, keep_labels (self), self->amounts.at, &self->error);
}

static void
describe (Reader *self)
{
  SlLoadedTrace *loaded = self->loaded;
  guint32 named = sl_profile_find_value (self->profile, get_string (self, self->numbers[DEFAULT_TYPE]));

  self->profile->default_value =
      self->numbers[DEFAULT_TYPE] != 0 && named != SL_NONE ? named : self->profile->values.len - 1;
  loaded->version = "protobuf";
  loaded->duration = MAX ((gint64) self->numbers[DURATION], 0);
  loaded->wall_clock = MAX ((gint64) self->numbers[TIME], 0);
  if (self->period != NULL)
    sl_loaded_trace_add_fact (loaded, _ ("Sampling period"), self->period);
}

gboolean
pprof_read_proto (const SlReading *reading, SlLoadedTrace *loaded, GError **error)
{
  g_auto (Reader) self = { loaded,
                           loaded->profile,
                           reading->cancellable,
                           .texts = sl_string_pool_new (),
                           .labels = g_string_new (NULL),
                           .label_sets = g_hash_table_new_full (g_bytes_hash, g_bytes_equal,
                                                                (GDestroyNotify) g_bytes_unref, NULL) };

  load (&self, reading->sources[0]);
  walk (&self, STRING, read_string);
  get_string (&self, 0);
  sl_proto_read_numbers (sl_cursor (self.bytes.at, self.bytes.len), self.numbers, N_FIELDS);
  walk (&self, MAPPING, read_mapping);
  walk (&self, COMMENT, read_comment);
  walk (&self, PERIOD_TYPE, read_period);
  walk (&self, SAMPLE_TYPE, read_sample_type);
  if (self.profile->values.len == 0)
    pprof_add_value (loaded, "samples", "count", NULL);
  walk (&self, FUNCTION, read_function);
  walk (&self, LOCATION, read_location);
  self.drop_frames = compile_frames (&self, DROP_FRAMES);
  self.keep_frames = compile_frames (&self, KEEP_FRAMES);
  walk (&self, SAMPLE, read_sample);
  describe (&self);
  if (self.error != NULL)
    g_propagate_error (error, self.error);
  return self.error == NULL;
}
