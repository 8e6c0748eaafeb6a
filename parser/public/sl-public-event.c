/* The public face of callsites and events, which are the model's own, so that a handler is called directly. */

#include "include/spanlight.h"
#include "model/sl-event.h"

G_STATIC_ASSERT ((int) SPANLIGHT_TRAIT_OPCODE == SL_TRAIT_OPCODE && (int) SPANLIGHT_TRAIT_LEVEL == SL_TRAIT_LEVEL
                 && (int) SPANLIGHT_TRAIT_KEYWORDS == SL_TRAIT_KEYWORDS
                 && (int) SPANLIGHT_TRAIT_VERSION == SL_TRAIT_VERSION);

const char *
spanlight_callsite_get_key (const SpanlightCallsite *self)
{
  return self->key;
}

const char *
spanlight_callsite_get_name (const SpanlightCallsite *self)
{
  return self->name;
}

const char *
spanlight_callsite_get_provider (const SpanlightCallsite *self)
{
  return self->provider;
}

gint64
spanlight_event_get_time (const SpanlightEvent *self)
{
  return self->time;
}

char *
spanlight_event_dup_track (const SpanlightEvent *self)
{
  return sl_event_describe_track (self);
}

static GVariant *wrap_members (const SlFields *fields, guint index, gboolean is_object);

static GVariant *
wrap_value (const SlFields *fields, guint index)
{
  const SlField *field = &fields->items.at[index];

  switch (field->type)
    {
    case SL_FIELD_NULL:
      return g_variant_new_maybe (G_VARIANT_TYPE_VARIANT, NULL);
    case SL_FIELD_BOOLEAN:
      return g_variant_new_boolean (field->integer != 0);
    case SL_FIELD_SIGNED:
      return g_variant_new_int64 (field->integer);
    case SL_FIELD_UNSIGNED:
      return g_variant_new_uint64 (field->natural);
    case SL_FIELD_REAL:
      return g_variant_new_double (field->real);
    case SL_FIELD_TEXT:
    case SL_FIELD_BYTES:
      return g_variant_new_string (sl_fields_get_text (fields, field->text));
    default:
      return wrap_members (fields, index + 1, field->type == SL_FIELD_OBJECT);
    }
}

static GVariant *
wrap_members (const SlFields *fields, guint index, gboolean is_object)
{
  GVariantBuilder members;

  g_variant_builder_init (&members, is_object ? G_VARIANT_TYPE_VARDICT : G_VARIANT_TYPE ("av"));
  for (; index < fields->items.len && fields->items.at[index].type != SL_FIELD_END;
       index = sl_fields_skip (fields, index))
    if (is_object)
      g_variant_builder_add (&members, "{sv}", sl_fields_get_text (fields, fields->items.at[index].name),
                             wrap_value (fields, index));
    else
      g_variant_builder_add (&members, "v", wrap_value (fields, index));
  return g_variant_builder_end (&members);
}

static GVariant *
wrap (const SlEvent *event, void (*read) (const SlEvent *, SlFields *))
{
  g_auto (SlFields) fields = { 0 };

  read (event, &fields);
  return g_variant_ref_sink (wrap_members (&fields, 0, TRUE));
}

GVariant *
spanlight_event_dup_fields (const SpanlightEvent *self)
{
  return wrap (self, sl_event_read_fields);
}

GVariant *
spanlight_event_dup_labels (const SpanlightEvent *self)
{
  return wrap (self, sl_event_read_labels);
}

gboolean
spanlight_event_get_trait (const SpanlightEvent *self, SpanlightTrait trait, guint64 *value)
{
  g_return_val_if_fail ((guint) trait < SL_N_TRAITS, FALSE);

  SlTraits traits;
  sl_event_read_traits (self, &traits);

  *value = traits.values[trait];
  return (traits.present & 1u << trait) != 0;
}
