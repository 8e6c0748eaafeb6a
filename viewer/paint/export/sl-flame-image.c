#include "paint/export/sl-flame-image.h"

#include "analysis/stacks/sl-stack-notes.h"
#include "paint/common/sl-image-file.h"
#include "paint/export/sl-timeline-image.h"

#include <glib/gi18n-lib.h>

#define LEAST_HEIGHT 160
#define NOTE_HEIGHT 18

gboolean
sl_flame_image_save (SlFlameScene *scene, const char *name, gboolean is_dark, const char *path, GError **error)
{
  const SlStacks *stacks = scene->flame->stacks;
  g_auto (GStrv) notes = sl_stacks_dup_notes (stacks);
  double foot = (g_strv_length (notes) + 1) * NOTE_HEIGHT,
         needed = SL_IMAGE_FILE_TITLE_HEIGHT + sl_flame_get_height (scene->flame) + foot;

  scene->height = scene->height > 0 ? scene->height : CLAMP (needed, LEAST_HEIGHT, SL_IMAGE_MAX_SIDE);

  g_autoptr (SlImageFile) file = sl_image_file_new (path, (int) scene->width, (int) scene->height, is_dark, error);

  if (file == NULL)
    return FALSE;

  SlCanvas *canvas = file->canvas;
  g_autofree char *meaning = sl_stacks_describe (stacks);
  g_autofree char *subject =
      g_strdup_printf ("%s%s · %s", sl_value_get_title (stacks->value),
                       scene->flame->mode == SL_FLAME_BOTTOM_UP ? _ (", bottom-up") : "", meaning);
  double top = sl_image_file_paint_title (file, name, subject, sl_store_get_status (stacks->store).has_loss),
         y = scene->height - foot + NOTE_HEIGHT / 2.0;
  SlFlameScene graph = *scene;

  for (char **note = notes; *note != NULL; note++, y += NOTE_HEIGHT)
    sl_canvas_text_within (canvas, *note, SL_TEXT_SMALL, canvas->palette->dim_text, SL_FLAME_MARGIN, y,
                           scene->width - 2 * SL_FLAME_MARGIN);
  if (needed - SL_FLAME_MARGIN > scene->height)
    sl_canvas_text (canvas, _ ("More rows lie below."), SL_TEXT_SMALL, canvas->palette->warning, SL_FLAME_MARGIN, y, 0);

  graph.height = scene->height - top - foot;
  cairo_translate (canvas->cr, 0, top);
  sl_canvas_push_clip (canvas, (SlBox){ 0, 0, graph.width, graph.height });
  sl_flame_paint (canvas, &graph);
  cairo_restore (canvas->cr);
  return sl_image_file_save (file, error);
}
