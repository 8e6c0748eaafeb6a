#include "analysis/stacks/sl-stack-sources.h"

/* None, one or several. A semicolon parts a folded frame in two, as it would for any reader of folded stacks. */
static GStrv
dup_frame_names (const SlBoot *boot, const SlBootFrame *frame, gboolean has_pids)
{
  if (!has_pids)
    return g_strdupv ((char *[]){ sl_boot_frame_is_call (frame) ? (char *) frame->callsite->name : NULL, NULL });

  const SlNamedTrack *process = sl_boot_get_process (boot, frame->source_row);
  g_autofree char *numbered = process != NULL ? g_strdup_printf ("%u %s", process->pid, frame->callsite->key) : NULL;

  return g_strsplit (process != NULL ? numbered : frame->callsite->key, ";", -1);
}

void
sl_stacks_add_boot (SlStacks *self, const SlStackQuery *query)
{
  g_autoptr (SlBoot) boot = sl_boot_new (self->store);
  g_autofree guint32 *weights = g_new0 (guint32, boot->frames.len + 1);

  for (guint32 i = 0; i < boot->frames.len; i++)
    {
      const SlBootFrame *frame = &boot->frames.at[i];
      gint64 ns = sl_boot_frame_clip (frame, query->window);

      if (ns == 0)
        continue;

      g_auto (GStrv) names = dup_frame_names (boot, frame, query->has_pids);
      guint32 stack = frame->parent != SL_NONE ? self->weights.at[weights[frame->parent]].stack : SL_EMPTY_STACK;

      for (char **name = names; *name != NULL; name++)
        stack = sl_stacks_extend (self, stack, sl_stacks_add_name (self, *name));
      weights[i] = sl_stacks_find_weight (self, stack, 0);
      sl_stacks_add (self, weights[i], (SlAmount){ ns });
      if (frame->parent != SL_NONE)
        sl_stacks_add (self, weights[frame->parent], (SlAmount){ -ns });
    }
}
