#include "desktop/sl-welcome.h"

#include <glib/gi18n.h>

#include "config.h"

/* The others are profiles and boots. */
#define N_TRACE_SAMPLES 5

static const struct
{
  const char *file;
  const char *icon;
  const char *title;
  const char *subtitle;
  const char *other; /* to compare it with, or NULL */
} samples[] = {
  { "kv-server.trace.zst", "spanlight-workloads-symbolic", N_ ("A Key-Value Server"),
    N_ ("Eight workloads in Go, one of them with a slow tail") },
  { "kv-server.trace.zst", "spanlight-compare-symbolic", N_ ("A Regression"),
    N_ ("The same server, compared with a run from before that tail"), "kv-server-before.trace.zst" },
  { "shop.nettrace.zst", "spanlight-events-symbolic", N_ ("A .NET Shop"),
    N_ ("Requests and jobs, with collections, locks, exceptions and samples") },
  { "gallery.jsonl.zst", "spanlight-workloads-symbolic", N_ ("A Rust Image Service"),
    N_ ("Async requests on two threads, with their busy and idle time") },
  { "clang.json.zst", "spanlight-timeline-symbolic", N_ ("A Compilation"),
    N_ ("Clang's headers and passes for one C file, as a Chrome trace") },
  { "kv-server-cpu.pb.gz", "spanlight-flame-symbolic", N_ ("A CPU Profile"),
    N_ ("The same server's functions, labelled by workload") },
  { "block-go1.15.pb.gz", "spanlight-flame-symbolic", N_ ("An Old Block Profile"),
    N_ ("Two goroutines wait equally long. Correct it for a rate of 40 ms to see that") },
  { "shop.folded.zst", "spanlight-flame-symbolic", N_ ("Folded Stacks"),
    N_ ("The shop's samples, as flamegraph.pl reads them") },
  { "simulated-freebsd.zst", "spanlight-timeline-symbolic", N_ ("A FreeBSD Boot (Simulated)"),
    N_ ("From the loader to the end of rc, with a long wait for USB") },
  { "linux-dmesg.zst", "spanlight-timeline-symbolic", N_ ("A Linux Boot"),
    N_ ("The initcalls and probes of Debian's kernel under QEMU") },
};

static const struct
{
  const char *title;
  const char *command;
} recipes[] = {
  { N_ ("A Go program that serves net/http/pprof"),
    "curl -o app.trace \"http://localhost:6060/debug/pprof/trace?seconds=10\"" },
  { N_ ("The same program's CPU profile"),
    "curl -o cpu.pb.gz \"http://localhost:6060/debug/pprof/profile?seconds=10\"" },
  { N_ ("A .NET program, with the provider of its EventSource"),
    "dotnet-trace collect -p PID --providers NAME,System.Threading.Tasks.TplEventSource:0x80" },
  { N_ ("A Rust program that uses tracing, in its main function"),
    "tracing_subscriber::fmt().json().with_span_events(FmtSpan::FULL).with_thread_ids(true).init();" },
  { N_ ("Clang, which writes a Chrome trace beside each object file"), "clang -ftime-trace -c main.c" },
  { N_ ("FreeBSD, built with options TSLOG"), "sysctl debug.tslog debug.tslog_user machdep.tsc_freq > boot.txt" },
  { N_ ("Linux, booted with initcall_debug log_buf_len=4M"), "dmesg | spanlight -" },
};

static GtkWidget *
samples_new (const char *title, gsize first, gsize end)
{
  AdwPreferencesGroup *group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", title, NULL);

  for (gsize i = first; i < end; i++)
    {
      AdwActionRow *row = g_object_new (
          ADW_TYPE_ACTION_ROW, "title", _ (samples[i].title), "subtitle", _ (samples[i].subtitle), "activatable", TRUE,
          "action-target", g_variant_new ("(ss)", samples[i].file, samples[i].other != NULL ? samples[i].other : ""),
          "action-name", "win.open-sample", NULL);

      adw_action_row_add_prefix (row, gtk_image_new_from_icon_name (samples[i].icon));
      adw_action_row_add_suffix (row, gtk_image_new_from_icon_name ("go-next-symbolic"));
      adw_preferences_group_add (group, GTK_WIDGET (row));
    }
  return GTK_WIDGET (group);
}

static GtkWidget *
recipes_new (void)
{
  AdwPreferencesGroup *group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", _ ("Record a Trace"), "css-classes",
                                             (const char *[]){ "recipes", NULL }, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (recipes); i++)
    {
      g_autofree char *command = g_markup_escape_text (recipes[i].command, -1);
      AdwActionRow *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", _ (recipes[i].title), "subtitle", command, NULL);
      GtkWidget *button =
          g_object_new (GTK_TYPE_BUTTON, "icon-name", "edit-copy-symbolic", "tooltip-text", _ ("Copy Command"),
                        "valign", GTK_ALIGN_CENTER, "has-frame", FALSE, "action-target",
                        g_variant_new_string (recipes[i].command), "action-name", "win.copy-recipe", NULL);

      gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Copy Command"), -1);
      adw_action_row_add_suffix (row, button);
      adw_preferences_group_add (group, GTK_WIDGET (row));
    }
  return GTK_WIDGET (group);
}

GtkWidget *
sl_welcome_new (void)
{
  GtkBox *box = GTK_BOX (gtk_box_new (GTK_ORIENTATION_VERTICAL, 24));
  GtkBox *columns = g_object_new (GTK_TYPE_BOX, "spacing", 24, "homogeneous", TRUE, NULL);

  gtk_box_append (box, g_object_new (GTK_TYPE_BUTTON, "label", _ ("_Open Trace…"), "use-underline", TRUE, "action-name",
                                     "win.open", "halign", GTK_ALIGN_CENTER, "css-classes",
                                     (const char *[]){ "pill", "suggested-action", NULL }, NULL));
  gtk_box_append (columns, samples_new (_ ("Sample Traces"), 0, N_TRACE_SAMPLES));
  gtk_box_append (columns, samples_new (_ ("Sample Profiles and Boots"), N_TRACE_SAMPLES, G_N_ELEMENTS (samples)));
  gtk_box_append (box, GTK_WIDGET (columns));
  gtk_box_append (box, recipes_new ());
  return g_object_new (
      ADW_TYPE_STATUS_PAGE, "icon-name", APP_ID, "title", _ ("See Where the Time Went"), "description",
      _ ("Open a Go, .NET, Rust or Chrome trace, a profile or a boot, or drop one here"), "child",
      g_object_new (ADW_TYPE_CLAMP, "maximum-size", 1100, "tightening-threshold", 1100, "child", box, NULL), NULL);
}
