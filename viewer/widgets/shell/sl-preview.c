#include "widgets/shell/sl-preview.h"

#include <glib/gi18n-lib.h>

#include "paint/timeline/sl-timeline.h"
#include "session/sl-job.h"
#include "widgets/common/sl-chart.h"
#include "widgets/common/sl-widget-utils.h"

#define LEAST_WIDTH 400
#define HEIGHT 260
/* It is worked out once, with enough detail for this width. */
#define MOST_WIDTH 2000

struct _SlPreview
{
  AdwBin parent_instance;
  SlJob job;
};

G_DEFINE_FINAL_TYPE (SlPreview, sl_preview, ADW_TYPE_BIN)

typedef struct
{
  SlLodTree *lod_tree; /* whose store has the names of the rows */
  SlLayout *layout;
  SlViewData *view_data;
  SlScene scene;
} Picture;

static void
picture_free (gpointer data)
{
  Picture *self = data;

  g_clear_pointer (&self->view_data, sl_view_data_free);
  g_clear_pointer (&self->layout, sl_layout_free);
  sl_lod_tree_unref (self->lod_tree);
  g_free (self);
}

typedef struct
{
  SlInput *input;
  SlStoreOptions options;
  SlRule *workload;
  Picture *picture; /* or NULL */
} Request;

static void
request_free (gpointer data)
{
  Request *self = data;

  g_clear_pointer (&self->picture, picture_free);
  sl_input_unref (self->input);
  sl_rule_unref (self->workload);
  g_free (self);
}

static gboolean
load_view_data (Picture *self, const SlRule *workload, GCancellable *cancellable, GError **error)
{
  SlStore *store = sl_lod_tree_get_store (self->lod_tree);
  SlRange time = sl_store_get_status (store).time;
  SlScene *scene = &self->scene;

  scene->layout = self->layout = sl_layout_new (sl_store_get_format (store)->track_types);
  sl_layout_update (self->layout, sl_row_list_new (self->lod_tree));
  scene->view = (SlRange){ time.from, MAX (time.to, time.from + SL_LEAST_VIEW) };
  scene->end = time.to;
  scene->width = MOST_WIDTH;
  scene->height = HEIGHT;

  g_autoptr (GArray) rows = sl_scene_list_rows (scene, 0);
  SlViewport viewport = { scene->view,     sl_scene_get_level (scene, 1), (guint32 *) rows->data, rows->len, workload,
                          SL_EFFORT_DECODE };

  scene->view_data = self->view_data = sl_view_data_load (self->lod_tree, &viewport, cancellable, error);
  return self->view_data != NULL;
}

static gboolean
read_beginning (SlJobRun *run, gpointer data, GCancellable *cancellable, GError **error)
{
  Request *self = data;
  g_autoptr (SlStore) store = sl_store_open_beginning (self->input, &self->options, cancellable, error);

  if (store == NULL)
    return FALSE;
  self->picture = g_memdup2 (&(Picture){ sl_lod_tree_new (store), .scene = SL_SCENE_INIT }, sizeof (Picture));

  g_autoptr (SlReducer) reducer = sl_lod_tree_reducer_new (self->picture->lod_tree, self->workload);

  return sl_pass_run (&(SlPass){ &reducer, 1 }, store, cancellable, error)
         && load_view_data (self->picture, self->workload, cancellable, error);
}

static void
paint (SlChart *chart, SlCanvas *canvas, double width, double height)
{
  SlScene scene = ((const Picture *) sl_chart_get_subject (chart))->scene;

  scene.width = width;
  sl_timeline_paint (canvas, &scene);
}

/* Whatever is wrong with the file, the reading of all of it will say. */
static void
on_read (gpointer self, gpointer data, const GError *error)
{
  if (error != NULL)
    return;

  GtkWidget *chart = sl_chart_new (paint, LEAST_WIDTH, HEIGHT, _ ("Timeline of the file's beginning"));
  GtkWidget *caption =
      sl_label_new (_ ("This is only the beginning of the file. Its tracks, names and times may change "
                       "once all of it has been read and sorted."),
                    "secondary");

  sl_chart_set_subject (SL_CHART (chart), g_steal_pointer (&((Request *) data)->picture), picture_free);
  gtk_widget_add_css_class (chart, "frame");
  g_object_set (caption, "wrap", TRUE, "xalign", 0.5, NULL);
  adw_bin_set_child (self, sl_box_add (sl_vbox_new (8, "preview"), chart, caption, NULL));
}

GtkWidget *
sl_preview_new (SlDocument *document)
{
  SlPreview *self = g_object_new (SL_TYPE_PREVIEW, NULL);
  const GPtrArray *inputs = sl_document_get_inputs (document);

  /* Whoever opens a pipe first may have to wait, and that must be the reading which the user can cancel. */
  if (inputs->len > 1 || sl_input_is_followed (inputs->pdata[0])
      || !g_file_test (sl_input_get_path (inputs->pdata[0]), G_FILE_TEST_IS_REGULAR))
    return GTK_WIDGET (self);

  Request request = { sl_input_ref (inputs->pdata[0]), *sl_document_get_options (document),
                      sl_rule_ref (sl_document_get_query (document)->workload) };

  sl_job_start (&self->job, read_beginning, on_read, self, g_memdup2 (&request, sizeof request), request_free);
  return GTK_WIDGET (self);
}

static void
sl_preview_dispose (GObject *object)
{
  sl_job_cancel (&SL_PREVIEW (object)->job);
  G_OBJECT_CLASS (sl_preview_parent_class)->dispose (object);
}

static void
sl_preview_class_init (SlPreviewClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = sl_preview_dispose;
}

static void
sl_preview_init (SlPreview *self)
{
}
