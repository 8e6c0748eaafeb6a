#include "store/sl-function-reader.h"

#include "store/sl-store-private.h"

struct _SlFunctionReader
{
  SlStore *store;
  guint32 origin; /* of the open part, or SL_NONE */
  SlOpenPart open;
  SlFunctionNumbers numbers;
};

SlFunctionReader *
sl_function_reader_new (SlStore *store, SlStringPool *names)
{
  if (store->loaded != NULL || store->format->decoder->read_functions == NULL)
    return NULL;

  SlFunctionReader *self = g_new (SlFunctionReader, 1);

  *self = (SlFunctionReader){ store, SL_NONE, .numbers = { names } };
  return self;
}

void
sl_function_reader_free (SlFunctionReader *self)
{
  sl_open_part_clear (&self->open);
  sl_id_map_clear (&self->numbers.known);
  sl_vec_clear (&self->numbers.frames);
  g_free (self);
}

static gboolean
move_to (SlFunctionReader *self, guint32 origin, GError **error)
{
  /* The old tables stay until the new ones are open, so equal addresses mean the same tables. */
  g_auto (SlOpenPart) old = self->open;

  self->open = (SlOpenPart){ 0 };
  self->origin = sl_store_open_part (self->store, origin, &self->open, error) ? origin : SL_NONE;
  if (self->open.input.tables != old.input.tables)
    sl_id_map_empty (&self->numbers.known);
  return self->origin != SL_NONE;
}

gboolean
sl_function_reader_read (SlFunctionReader *self, const SlSpan *span, SlFrames *frames, GError **error)
{
  self->numbers.frames.len = 0;
  if (span->stack != 0
      && ((span->origin != self->origin && !move_to (self, span->origin, error))
          || !self->store->format->decoder->read_functions (&self->open.input, span->stack, &self->numbers, error)))
    return FALSE;
  *frames = (SlFrames){ self->numbers.frames.at, self->numbers.frames.len };
  return TRUE;
}
