#include "widgets/common/sl-node-paint.h"

static GskRenderNode *
simplify_border (GskRenderNode *node)
{
  const float *widths = gsk_border_node_get_widths (node);
  int widest = 0;

  for (int side = 1; side < 4; side++)
    widest = widths[side] > widths[widest] ? side : widest;

  GdkRGBA colour = gsk_border_node_get_colors (node)[widest];

  return gsk_border_node_new (gsk_border_node_get_outline (node), widths,
                              (GdkRGBA[]){ colour, colour, colour, colour });
}

static GskRenderNode *simplify (GskRenderNode *node);

static GskRenderNode *
simplify_container (GskRenderNode *node)
{
  g_autoptr (GPtrArray) children = g_ptr_array_new_with_free_func ((GDestroyNotify) gsk_render_node_unref);

  for (guint i = 0; i < gsk_container_node_get_n_children (node); i++)
    g_ptr_array_add (children, simplify (gsk_container_node_get_child (node, i)));
  return gsk_container_node_new ((GskRenderNode **) children->pdata, children->len);
}

static GskRenderNode *
simplify (GskRenderNode *node)
{
  GskRenderNodeType type = gsk_render_node_get_node_type (node);
  GskRenderNode *inner = type == GSK_TRANSFORM_NODE      ? gsk_transform_node_get_child (node)
                         : type == GSK_CLIP_NODE         ? gsk_clip_node_get_child (node)
                         : type == GSK_ROUNDED_CLIP_NODE ? gsk_rounded_clip_node_get_child (node)
                         : type == GSK_OPACITY_NODE      ? gsk_opacity_node_get_child (node)
                                                         : NULL;

  if (inner == NULL)
    return type == GSK_CONTAINER_NODE ? simplify_container (node)
           : type == GSK_BORDER_NODE  ? simplify_border (node)
                                      : gsk_render_node_ref (node);

  g_autoptr (GskRenderNode) child = simplify (inner);

  if (type == GSK_TRANSFORM_NODE)
    return gsk_transform_node_new (child, gsk_transform_node_get_transform (node));
  if (type == GSK_CLIP_NODE)
    return gsk_clip_node_new (child, gsk_clip_node_get_clip (node));
  if (type == GSK_ROUNDED_CLIP_NODE)
    return gsk_rounded_clip_node_new (child, gsk_rounded_clip_node_get_clip (node));
  return gsk_opacity_node_new (child, gsk_opacity_node_get_opacity (node));
}

void
sl_node_paint (GskRenderNode *node, cairo_t *cr)
{
  g_autoptr (GskRenderNode) plain = simplify (node);

  gsk_render_node_draw (plain, cr);
}
