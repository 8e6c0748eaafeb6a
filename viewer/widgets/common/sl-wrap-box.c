#include "widgets/common/sl-wrap-box.h"

#define GAP 12

struct _SlWrapBox
{
  GtkWidget parent_instance;
};

G_DEFINE_FINAL_TYPE (SlWrapBox, sl_wrap_box, GTK_TYPE_WIDGET)

/* Returns a GtkRequestedSize with the width of each child that is shown. */
static GArray *
measure_children (GtkWidget *self)
{
  GArray *sizes = g_array_new (FALSE, FALSE, sizeof (GtkRequestedSize));

  for (GtkWidget *child = gtk_widget_get_first_child (self); child != NULL; child = gtk_widget_get_next_sibling (child))
    if (gtk_widget_should_layout (child))
      {
        GtkRequestedSize size = { child };

        gtk_widget_measure (child, GTK_ORIENTATION_HORIZONTAL, -1, &size.minimum_size, &size.natural_size, NULL, NULL);
        g_array_append_val (sizes, size);
      }
  return sizes;
}

/* Takes as many of @sizes as fit into @width, and returns how many. Their minimum sizes become their widths. */
static guint
fill_line (GtkRequestedSize *sizes, guint n_sizes, int width)
{
  int spare = width - sizes[0].minimum_size, n_expanding = 0;
  guint length = 1;

  for (; length < n_sizes && GAP + sizes[length].minimum_size <= spare; length++)
    spare -= GAP + sizes[length].minimum_size;
  spare = gtk_distribute_natural_allocation (MAX (spare, 0), length, sizes);
  for (guint i = 0; i < length; i++)
    n_expanding += gtk_widget_compute_expand (sizes[i].data, GTK_ORIENTATION_HORIZONTAL);
  for (guint i = 0; i < length && n_expanding > 0; i++)
    if (gtk_widget_compute_expand (sizes[i].data, GTK_ORIENTATION_HORIZONTAL))
      {
        sizes[i].minimum_size += spare / n_expanding;
        spare -= spare / n_expanding--;
      }
  return length;
}

static int
measure_line (const GtkRequestedSize *sizes, guint length)
{
  int height = 0;

  for (guint i = 0; i < length; i++)
    {
      int own;

      gtk_widget_measure (sizes[i].data, GTK_ORIENTATION_VERTICAL, sizes[i].minimum_size, &own, NULL, NULL, NULL);
      height = MAX (height, own);
    }
  return height;
}

static void
place_line (GtkWidget *self, const GtkRequestedSize *sizes, guint length, int y, int height)
{
  gboolean is_mirrored = gtk_widget_get_direction (self) == GTK_TEXT_DIR_RTL;
  int x = 0;

  for (const GtkRequestedSize *size = sizes; size < sizes + length; x += size++->minimum_size + GAP)
    gtk_widget_size_allocate (size->data,
                              &(GtkAllocation){ is_mirrored ? gtk_widget_get_width (self) - x - size->minimum_size : x,
                                                y, size->minimum_size, height },
                              -1);
}

/* Returns the height that the lines need. Unless @height is negative, it also places them in that. */
static int
lay_out (GtkWidget *self, int width, int height)
{
  g_autoptr (GArray) sizes = measure_children (self);
  int y = 0;

  for (guint first = 0, length; first < sizes->len; first += length)
    {
      GtkRequestedSize *line = &g_array_index (sizes, GtkRequestedSize, first);

      length = fill_line (line, sizes->len - first, width);

      int own = measure_line (line, length);

      if (height >= 0)
        place_line (self, line, length, y, first + length == sizes->len ? MAX (own, height - y) : own);
      y += own;
    }
  return y;
}

static void
sl_wrap_box_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural,
                     int *minimum_baseline, int *natural_baseline)
{
  if (orientation == GTK_ORIENTATION_VERTICAL)
    {
      *minimum = *natural = lay_out (widget, for_size >= 0 ? for_size : G_MAXINT16, -1);
      return;
    }

  g_autoptr (GArray) sizes = measure_children (widget);

  *minimum = *natural = 0;
  for (guint i = 0; i < sizes->len; i++)
    {
      *minimum = MAX (*minimum, g_array_index (sizes, GtkRequestedSize, i).minimum_size);
      *natural += (i > 0 ? GAP : 0) + g_array_index (sizes, GtkRequestedSize, i).natural_size;
    }
}

static void
sl_wrap_box_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  lay_out (widget, width, height);
}

static GtkSizeRequestMode
sl_wrap_box_get_request_mode (GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

GtkWidget *
sl_wrap_box_new (GtkWidget *const *children)
{
  GtkWidget *self = g_object_new (SL_TYPE_WRAP_BOX, NULL);

  for (; *children != NULL; children++)
    gtk_widget_set_parent (*children, self);
  return self;
}

static void
sl_wrap_box_dispose (GObject *object)
{
  for (GtkWidget *child; (child = gtk_widget_get_first_child (GTK_WIDGET (object))) != NULL;)
    gtk_widget_unparent (child);
  G_OBJECT_CLASS (sl_wrap_box_parent_class)->dispose (object);
}

static void
sl_wrap_box_class_init (SlWrapBoxClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = sl_wrap_box_dispose;
  widget_class->measure = sl_wrap_box_measure;
  widget_class->size_allocate = sl_wrap_box_size_allocate;
  widget_class->get_request_mode = sl_wrap_box_get_request_mode;
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GROUP);
}

static void
sl_wrap_box_init (SlWrapBox *self)
{
}
