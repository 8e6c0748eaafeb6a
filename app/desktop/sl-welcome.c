#include "desktop/sl-welcome.h"

#include <glib/gi18n.h>

#include "config.h"
#include "desktop/sl-boot-rows.h"
#include "desktop/sl-recent.h"
#include "desktop/sl-recipes.h"
#include "widgets/common/sl-containers.h"

/* The other samples are folded into one more row. */
#define N_FIRST_SAMPLES 3

static const struct
{
  const char *file;
  const char *icon;
  const char *title;
  const char *subtitle;
  const char *other; /* to compare it with, or NULL */
} samples[] = {
  { "http-service.trace.zst", "spanlight-workloads-symbolic", N_ ("A Slow Request"),
    N_ ("Find the cause in a plain Go HTTP server") },
  { "kv-server.trace.zst", "spanlight-compare-symbolic", N_ ("A Regression"),
    N_ ("A Go server, before and after it grew a tail"), "kv-server-before.trace.zst" },
  { "debian.boot.zst", "spanlight-timeline-symbolic", N_ ("A Slow Boot"),
    N_ ("Debian, from the firmware to the default target") },
  { "simulated-freebsd.zst", "spanlight-timeline-symbolic", N_ ("A FreeBSD Boot (Simulated)"),
    N_ ("From the loader to the end of rc") },
  { "kv-server.trace.zst", "spanlight-workloads-symbolic", N_ ("An Instrumented Go Server"),
    N_ ("Nested spans, tasks and CPU samples") },
  { "linux-dmesg.zst", "spanlight-timeline-symbolic", N_ ("A Linux Kernel"),
    N_ ("The initcalls and probes of Debian's kernel") },
  { "shop.nettrace.zst", "spanlight-events-symbolic", N_ ("A .NET Shop"),
    N_ ("Requests, collections, locks and exceptions") },
  { "gallery.jsonl.zst", "spanlight-workloads-symbolic", N_ ("A Rust Image Service"),
    N_ ("Async requests, with their busy and idle time") },
  { "shop.otlp.zst", "spanlight-workloads-symbolic", N_ ("Two Services (Simulated)"),
    N_ ("OpenTelemetry's spans, with slow and failed requests") },
  { "frames.pftrace.zst", "spanlight-timeline-symbolic", N_ ("A Renderer (Simulated)"),
    N_ ("Perfetto's spans, and the threads on each CPU") },
  { "spanlight.perf.zst", "spanlight-timeline-symbolic", N_ ("A Recording of perf"),
    N_ ("Spanlight's own threads, as it reads a trace") },
  { "report.cpuprofile.zst", "spanlight-timeline-symbolic", N_ ("A Node.js Script"),
    N_ ("Samples of JavaScript, in the order of time") },
  { "library-build", "spanlight-timeline-symbolic", N_ ("A Build"),
    N_ ("Ninja's jobs, with clang's headers inside them") },
  { "clang.json.zst", "spanlight-timeline-symbolic", N_ ("A Compilation"),
    N_ ("Clang's headers and passes, as a Chrome trace") },
  { "kv-server-cpu.pb.gz", "spanlight-flame-symbolic", N_ ("A CPU Profile"),
    N_ ("The Go server's functions, by workload") },
  { "block-go1.15.pb.gz", "spanlight-flame-symbolic", N_ ("An Old Block Profile"),
    N_ ("Two equal waits, once corrected for a rate of 40 ms") },
  { "shop.folded.zst", "spanlight-flame-symbolic", N_ ("Folded Stacks"),
    N_ ("The shop's samples, as flamegraph.pl reads them") },
};

static GtkWidget *
sample_row_new (gsize index)
{
  AdwActionRow *row = g_object_new (
      ADW_TYPE_ACTION_ROW, "title", _ (samples[index].title), "subtitle", _ (samples[index].subtitle), "activatable",
      TRUE, "action-target",
      g_variant_new ("(ss)", samples[index].file, samples[index].other != NULL ? samples[index].other : ""),
      "action-name", "win.open-sample", NULL);

  adw_action_row_add_prefix (row, gtk_image_new_from_icon_name (samples[index].icon));
  adw_action_row_add_suffix (row, gtk_image_new_from_icon_name ("go-next-symbolic"));
  return GTK_WIDGET (row);
}

static GtkWidget *
samples_new (void)
{
  AdwPreferencesGroup *group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", _ ("Samples"), NULL);
  AdwExpanderRow *more = g_object_new (ADW_TYPE_EXPANDER_ROW, "title", _ ("More Samples"), "subtitle",
                                       _ ("FreeBSD, .NET, Rust, perf, Node.js and more"), NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (samples); i++)
    if (i < N_FIRST_SAMPLES)
      adw_preferences_group_add (group, sample_row_new (i));
    else
      adw_expander_row_add_row (more, sample_row_new (i));
  adw_expander_row_add_prefix (more, gtk_image_new_from_icon_name ("view-more-horizontal-symbolic"));
  adw_preferences_group_add (group, GTK_WIDGET (more));
  return GTK_WIDGET (group);
}

GtkWidget *
sl_welcome_new (void)
{
  GtkBox *box = sl_vbox_new (24, NULL);
  GtkBox *columns = g_object_new (GTK_TYPE_BOX, "spacing", 24, "homogeneous", TRUE, NULL);

  GtkWidget *buttons = g_object_new (GTK_TYPE_BOX, "spacing", 12, "halign", GTK_ALIGN_CENTER, NULL);

  sl_box_add (buttons,
              g_object_new (GTK_TYPE_BUTTON, "label", _ ("_Open Trace…"), "use-underline", TRUE, "action-name",
                            "win.open", "css-classes", (const char *[]){ "pill", "suggested-action", NULL }, NULL),
              g_object_new (GTK_TYPE_BUTTON, "label", _ ("_Record…"), "use-underline", TRUE, "action-name",
                            "win.record", "tooltip-text", _ ("Record From a Go Server"), "css-classes",
                            (const char *[]){ "pill", NULL }, NULL),
              NULL);
  gtk_box_append (box, buttons);
  gtk_box_append (
      columns, sl_box_add (sl_vbox_new (12, NULL), sl_recent_group_new (N_FIRST_SAMPLES), sl_boot_rows_new (), NULL));
  gtk_box_append (columns, samples_new ());
  sl_box_add (box, columns, sl_recipes_new (), NULL);
  return g_object_new (
      ADW_TYPE_STATUS_PAGE, "icon-name", APP_ID, "title", _ ("See Where the Time Went"), "description",
      _ ("Open a trace, a profile or a boot log, or drop one here"), "css-classes", (const char *[]){ "welcome", NULL },
      "child", g_object_new (ADW_TYPE_CLAMP, "maximum-size", 800, "tightening-threshold", 800, "child", box, NULL),
      NULL);
}

void
sl_welcome_focus (GtkWidget *self)
{
  GtkWidget *box = adw_clamp_get_child (ADW_CLAMP (adw_status_page_get_child (ADW_STATUS_PAGE (self))));

  gtk_widget_grab_focus (gtk_widget_get_first_child (gtk_widget_get_first_child (box)));
}
