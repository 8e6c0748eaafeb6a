#include "analysis/sl-stacks.h"

/* Returns @parent itself for an empty frame. */
static guint32
descend (SlStacks *self, guint32 parent, const char *frame)
{
  g_auto (GStrv) parts = g_strsplit (frame, ";", -1);

  for (char **part = parts; *part != NULL; part++)
    {
      guint32 name = sl_names_add (self->names, *part);
      guint32 *child = sl_id_map_put (&self->children, (guint64) parent << 32 | name);

      if (*child == SL_NONE)
        {
          *child = self->nodes.len;
          *sl_vec_push (&self->nodes) = (SlStackNode){ parent, name, 0 };
        }
      parent = *child;
    }
  return parent;
}

SlStacks *
sl_stacks_new_for_boot (const SlBoot *boot, SlRange window)
{
  SlStacks *self = g_new0 (SlStacks, 1);
  g_autofree guint32 *nodes = g_new (guint32, boot->frames.len + 1);

  self->names = sl_names_new ();
  for (guint32 i = 0; i < boot->frames.len; i++)
    {
      const SlBootFrame *frame = &boot->frames.at[i];
      gint64 ns = sl_boot_frame_clip (frame, window);

      if (ns == 0)
        continue;

      guint32 parent = frame->parent != SL_NONE ? nodes[frame->parent] : SL_NONE;
      const SlNamedTrack *process = sl_boot_get_process (boot, frame->source_row);
      g_autofree char *numbered =
          process != NULL ? g_strdup_printf ("%u %s", process->pid, frame->callsite->key) : NULL;

      nodes[i] = descend (self, parent, process != NULL ? numbered : frame->callsite->key);
      if (nodes[i] != parent)
        self->nodes.at[nodes[i]].self += ns;
      if (nodes[i] != parent && parent != SL_NONE)
        self->nodes.at[parent].self -= ns;
    }
  return self;
}

void
sl_stacks_free (SlStacks *self)
{
  sl_vec_clear (&self->nodes);
  sl_id_map_clear (&self->children);
  sl_names_free (self->names);
  g_free (self);
}

char *
sl_stacks_dup_key (const SlStacks *self, const SlStackNode *node)
{
  guint32 leaf = (guint32) (node - self->nodes.at);
  gsize size = 0;

  for (guint32 at = leaf; at != SL_NONE; at = self->nodes.at[at].parent)
    size += strlen (sl_names_get (self->names, self->nodes.at[at].frame)) + 1;

  char *key = g_malloc (size + 1), *end = key + size;
  for (guint32 at = leaf; at != SL_NONE; at = self->nodes.at[at].parent)
    {
      const char *frame = sl_names_get (self->names, self->nodes.at[at].frame);

      end -= strlen (frame) + 1;
      *g_stpcpy (end, frame) = at != leaf ? ';' : '\0';
    }
  return key;
}
