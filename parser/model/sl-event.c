#include "model/sl-event.h"

#include <glib/gi18n-lib.h>

void
sl_event_read_fields (const SlEvent *self, SlFields *fields)
{
  sl_fields_reset (fields);
  if (self->class->read_fields != NULL)
    self->class->read_fields (self, fields);
}

void
sl_event_read_labels (const SlEvent *self, SlFields *labels)
{
  sl_fields_reset (labels);
  if (self->class->read_labels != NULL)
    self->class->read_labels (self, labels);
}

gboolean
sl_event_read_traits (const SlEvent *self, SlTraits *traits)
{
  *traits = (SlTraits){ 0 };
  if (self->class->read_traits != NULL)
    self->class->read_traits (self, traits);
  return traits->present != 0;
}

GArray *
sl_event_read_stack (const SlEvent *self)
{
  GArray *frames = sl_stack_new ();

  if (self->stack != 0)
    self->class->read_stack (self, frames);
  return frames;
}

const char *
sl_trait_get_id (SlTrait trait)
{
  static const char *const ids[SL_N_TRAITS] = { "opcode", "level", "keywords", "version" };

  return ids[trait];
}

const char *
sl_trait_get_title (SlTrait trait)
{
  static const char *const titles[SL_N_TRAITS] = { N_ ("Opcode"), N_ ("Level"), N_ ("Keywords"), N_ ("Version") };

  return _ (titles[trait]);
}

/* Opcodes are those of .NET. */
char *
sl_trait_describe (SlTrait trait, guint64 value, const char *const *level_titles)
{
  static const char *const opcodes[] = {
    N_ ("Info"),      N_ ("Start"), N_ ("Stop"),   N_ ("Collection start"), N_ ("Collection stop"),
    N_ ("Extension"), N_ ("Reply"), N_ ("Resume"), N_ ("Suspend"),          N_ ("Send")
  };

  if (trait == SL_TRAIT_OPCODE && value < G_N_ELEMENTS (opcodes))
    return g_strdup (_ (opcodes[value]));
  if (trait == SL_TRAIT_LEVEL && value < SL_N_LEVELS && level_titles[value] != NULL)
    return g_strdup (_ (level_titles[value]));
  return g_strdup_printf (trait == SL_TRAIT_KEYWORDS ? "0x%" G_GINT64_MODIFIER "x" : "%" G_GUINT64_FORMAT, value);
}

static void
frame_clear (gpointer data)
{
  SlFrame *frame = data;

  g_clear_pointer (&frame->function, g_ref_string_release);
  g_clear_pointer (&frame->file, g_ref_string_release);
}

char *
sl_frame_dup_name_with_line (const SlFrame *self)
{
  if (self->file == NULL || self->file[0] == '\0' || self->line == 0)
    return g_strdup (self->function);
  return g_strdup_printf ("%s%c%s:%" G_GUINT64_FORMAT, self->function, SL_LINE_MARK, self->file, self->line);
}

GArray *
sl_stack_new (void)
{
  GArray *frames = g_array_new (FALSE, TRUE, sizeof (SlFrame));

  g_array_set_clear_func (frames, frame_clear);
  return frames;
}

void
sl_stack_add (GArray *frames, SlFrame model)
{
  model.function = model.function != NULL ? g_ref_string_new (model.function) : NULL;
  model.file = model.file != NULL ? g_ref_string_new (model.file) : NULL;
  g_array_append_val (frames, model);
}

void
sl_stack_add_function (GArray *frames, const char *name)
{
  sl_stack_add (frames, (SlFrame){ (char *) name });
}
