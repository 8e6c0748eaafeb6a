/* All that the scan and the link found, kept in the disk cache and taken from there. */

#include "store/sl-store-private.h"

#define NAME "link"
#define LEAST_SEGMENTS_TO_KEEP 8

static void
put_diagnostics (GString *out, const SlDiagnostics *diagnostics)
{
  sl_put_vec (out, diagnostics);
  SL_VEC_FOREACH (diagnostic, diagnostics)
    {
      sl_put_struct (out, diagnostic->type);
      sl_put_text (out, diagnostic->type->message);
    }
}

static void
read_diagnostics (SlStore *self, SlCursor *in)
{
  sl_cursor_vec (in, &self->diagnostics);
  self->restored_diagnostic_types = g_new (SlDiagnosticType, self->diagnostics.len);
  for (guint i = 0; i < self->diagnostics.len; i++)
    {
      sl_cursor_struct (in, &self->restored_diagnostic_types[i]);
      self->restored_diagnostic_types[i].message = g_intern_string (sl_cursor_text (in));
      self->diagnostics.at[i].type = &self->restored_diagnostic_types[i];
    }
}

/* Returns NULL if there is nothing new to keep. */
static GString *
describe (SlStore *self)
{
  g_autoptr (GMutexLocker) link_locker = g_mutex_locker_new (&self->link_lock);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (self->is_kept || self->failure != NULL || !self->status.is_scanned || self->status.n_linked < self->records.len)
    return NULL;

  GString *out = g_string_new (NULL);

  self->is_kept = TRUE;
  sl_put_vec (out, &self->records);
  sl_put_struct (out, &self->status);
  sl_put_struct (out, &self->linked_time);
  sl_put_struct (out, &self->origin);
  sl_put_struct (out, &self->n_losses);
  sl_put_text (out, sl_store_get_version (self));
  sl_put_texts (out, self->facts);
  sl_put_texts (out, self->loss_messages);
  put_diagnostics (out, &self->diagnostics);
  sl_rows_save (self->rows, out);
  sl_late_parents_save (self->late_parents, out);
  sl_request_corrections_save (self->corrections, out);
  sl_lost_events_save (self->lost_events, out);
  sl_put_texts (out, self->notes);
  for (guint i = 0; i < self->subtraces->len; i++)
    {
      g_string_append_len (out, (const char *) &sl_store_reader_at (self, i)->about, offsetof (SlSubtrace, name));
      sl_symbols_save (sl_store_reader_at (self, i)->symbols, out);
    }
  return out;
}

void
sl_store_save_link (SlStore *self)
{
  g_autoptr (GString) head = self->disk_cache != NULL && self->loaded == NULL ? describe (self) : NULL;

  if (head == NULL)
    return;
  /* In this order, the list never outlasts the last link. */
  sl_store_list_variant (self);
  sl_disk_cache_put (self->disk_cache, NAME, head, self->index);
}

gboolean
sl_store_has_kept_link (SlStore *self)
{
  return self->disk_cache != NULL && sl_disk_cache_has (self->disk_cache, NAME);
}

gboolean
sl_store_restore_link (SlStore *self)
{
  SlBlockFile *index = NULL;
  g_autoptr (GBytes) head = self->disk_cache != NULL ? sl_disk_cache_get (self->disk_cache, NAME, &index) : NULL;

  if (head == NULL)
    return FALSE;

  SlCursor in = sl_cursor_for_bytes (head);

  sl_block_file_unref (self->index);
  self->index = index;
  sl_cursor_vec (&in, &self->records);
  sl_cursor_struct (&in, &self->status);
  sl_cursor_struct (&in, &self->linked_time);
  sl_cursor_struct (&in, &self->origin);
  sl_cursor_struct (&in, &self->n_losses);
  self->version = g_intern_string (sl_cursor_text (&in));
  sl_cursor_texts (&in, self->facts);
  sl_cursor_texts (&in, self->loss_messages);
  read_diagnostics (self, &in);
  sl_rows_restore (self->rows, &in);
  sl_late_parents_restore (self->late_parents, &in);
  sl_request_corrections_restore (self->corrections, &in);
  sl_lost_events_restore (self->lost_events, &in);
  g_ptr_array_set_size (self->notes, 0);
  sl_cursor_texts (&in, self->notes);
  for (guint i = 0; i < self->subtraces->len; i++)
    {
      memcpy (&sl_store_reader_at (self, i)->about, sl_cursor_take (&in, offsetof (SlSubtrace, name)),
              offsetof (SlSubtrace, name));
      sl_symbols_restore (sl_store_reader_at (self, i)->symbols, &in);
    }
  self->status.n_decoded = 0;
  return self->status.is_restored = self->is_kept = TRUE;
}

gboolean
sl_store_keeps_answers (SlStore *self)
{
  return self->disk_cache != NULL;
}

gboolean
sl_store_is_worth_keeping (SlStore *self)
{
  return sl_store_keeps_answers (self) && sl_store_get_status (self).n_segments >= LEAST_SEGMENTS_TO_KEEP;
}

void
sl_store_keep_answer (SlStore *self, const char *name, const GString *answer)
{
  if (self->disk_cache != NULL)
    sl_disk_cache_put (self->disk_cache, name, answer, NULL);
}

static GBytes *
find_answer (SlStore *self, const char *name, SlBlockFile **blocks)
{
  return self->disk_cache != NULL && name != NULL && sl_store_get_status (self).is_linked
             ? sl_disk_cache_get (self->disk_cache, name, blocks)
             : NULL;
}

GBytes *
sl_store_find_answer (SlStore *self, const char *name)
{
  g_autoptr (SlBlockFile) blocks = NULL;

  return find_answer (self, name, &blocks);
}

gboolean
sl_store_has_answer (SlStore *self, const char *name)
{
  return self->disk_cache != NULL && (self->loaded != NULL || sl_store_has_kept_link (self))
         && sl_disk_cache_has (self->disk_cache, name);
}

void
sl_store_save_answer (SlStore *self, SlReducer *reducer)
{
  if (self->disk_cache == NULL || reducer->name == NULL)
    return;

  g_autoptr (GString) head = g_string_new (NULL);

  reducer->save (reducer, head);
  sl_disk_cache_put (self->disk_cache, reducer->name, head, reducer->blocks);
}

gboolean
sl_store_restore_answer (SlStore *self, SlReducer *reducer)
{
  SlBlockFile *blocks = NULL;
  g_autoptr (GBytes) head = find_answer (self, reducer->name, &blocks);

  if (head == NULL)
    return FALSE;

  SlCursor in = sl_cursor_for_bytes (head);

  g_clear_pointer (&reducer->blocks, sl_block_file_unref);
  reducer->blocks = blocks;
  reducer->restore (reducer, &in);
  return TRUE;
}
