#include "model/sl-sample-table.h"

#include <glib/gi18n-lib.h>

#include "io/sl-error.h"

#define MOST_FRAMES (1 << 26)

SlSampleTable *
sl_sample_table_new (void)
{
  return g_memdup2 (&(SlSampleTable){ sl_stack_table_new () }, sizeof (SlSampleTable));
}

void
sl_sample_table_free (SlSampleTable *self)
{
  sl_stack_table_unref (self->stacks);
  sl_vec_clear (&self->frames);
  sl_vec_clear (&self->values);
  sl_id_map_clear (&self->by_names);
  g_free (self);
}

guint32
sl_sample_table_add_frame (SlSampleTable *self, const char *function, const char *library)
{
  SlSampledFrame frame = { sl_string_pool_add (self->stacks->names, function) };

  frame.library = sl_string_pool_add (self->stacks->names, library);

  guint32 *index = sl_id_map_put (&self->by_names, (guint64) frame.library << 32 | frame.function);

  if (*index == SL_NONE)
    {
      *index = self->frames.len;
      *sl_vec_push (&self->frames) = frame;
    }
  return *index;
}

guint32
sl_sample_table_add_stack (SlSampleTable *self, guint32 *frames, guint n_frames, GError **error)
{
  n_frames = MIN (n_frames, SL_MAX_SAMPLED_DEPTH);
  for (guint i = 0; i < n_frames / 2; i++)
    {
      guint32 inner = frames[i];

      frames[i] = frames[n_frames - 1 - i];
      frames[n_frames - 1 - i] = inner;
    }
  if (self->stacks->frames.len <= MOST_FRAMES)
    return sl_stack_table_add (self->stacks, (SlFrames){ frames, n_frames });
  g_set_error (error, SL_ERROR, SL_ERROR_LIMIT,
               _ ("The different stacks have more than 67 million frames in all, which is the limit. Record a shorter "
                  "time, or at a lower rate."));
  return SL_NONE;
}

static const char *
keep (SlSampleTable *self, const char *text)
{
  return sl_string_pool_get (self->stacks->names, sl_string_pool_add (self->stacks->names, text));
}

void
sl_sample_table_add_value (SlSampleTable *self, const SlValue *value)
{
  SlValue *kept = sl_vec_push (&self->values);

  *kept = *value;
  kept->id = keep (self, value->id);
  kept->title = keep (self, value->title);
  kept->meaning = keep (self, value->meaning);
  kept->event = keep (self, value->event);
  kept->hint = NULL;
  *sl_vec_push (&self->values) = (SlValue){ 0 };
  self->values.len--;
}

void
sl_sample_table_read_stack (const SlSampleTable *self, guint32 stack, GArray *frames)
{
  SlFrames indexes = sl_stack_table_get (self->stacks, stack);

  for (guint i = indexes.len; i-- > 0;)
    sl_stack_add_function (frames, sl_string_pool_get (self->stacks->names, self->frames.at[indexes.at[i]].function));
}

const char *
sl_sample_table_get_library (const SlSampleTable *self, guint32 stack)
{
  SlFrames indexes = sl_stack_table_get (self->stacks, stack);
  guint32 library = 0;

  for (guint i = indexes.len; library == 0 && i-- > 0;)
    library = self->frames.at[indexes.at[i]].library;
  return sl_string_pool_get (self->stacks->names, library);
}

void
sl_sample_table_save (const SlSampleTable *self, GString *out)
{
  sl_stack_table_save (self->stacks, out);
  sl_put_vec (out, &self->frames);
  sl_put_varint (out, self->values.len);
  SL_VEC_FOREACH (value, &self->values)
    {
      sl_put_struct (out, value);
      sl_put_text (out, value->id);
      sl_put_text (out, value->title);
      sl_put_text (out, value->meaning);
      sl_put_text (out, value->event);
    }
}

void
sl_sample_table_restore (SlSampleTable *self, SlCursor *in)
{
  sl_stack_table_restore (self->stacks, in);
  sl_cursor_vec (in, &self->frames);
  for (guint64 left = sl_cursor_varint (in); left > 0; left--)
    {
      SlValue value;

      sl_cursor_struct (in, &value);
      value.id = sl_cursor_text (in);
      value.title = sl_cursor_text (in);
      value.meaning = sl_cursor_text (in);
      value.event = sl_cursor_text (in);
      sl_sample_table_add_value (self, &value);
    }
}
