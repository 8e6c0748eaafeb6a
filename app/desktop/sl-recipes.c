#include "desktop/sl-recipes.h"

#include "widgets/common/sl-widget-utils.h"

#include <glib/gi18n.h>

static const struct
{
  const char *format;
  const char *need;
  const char *command;
} recipes[] = {
  { "Go", N_ ("Of a program that serves net/http/pprof. Its HTTP and gRPC requests are found without any change to it"),
    "curl -o app.trace \"http://localhost:6060/debug/pprof/trace?seconds=10\"" },
  { ".NET", N_ ("NAME is that of the program's EventSource"),
    "dotnet-trace collect -p PID --providers NAME,System.Threading.Tasks.TplEventSource:0x80" },
  { "Rust", N_ ("Put this in main, and save what the program prints"),
    "tracing_subscriber::fmt().json().with_span_events(FmtSpan::FULL).with_thread_ids(true).init();" },
  { "Chrome", N_ ("A browser's performance panel saves these too, with the samples of its JavaScript"),
    "node --trace-events-enabled app.js" },
  { "Node", N_ ("Samples of JavaScript, in a file whose name ends in .cpuprofile"), "node --cpu-prof app.js" },
  { "Build", N_ ("Any build by Ninja. For its headers and templates too, compile with clang -ftime-trace"),
    "ninja -C build && spanlight build" },
  { "OpenTelemetry", N_ ("Put this in the Collector's configuration, and name the exporter in its pipeline of traces"),
    "exporters: {file: {path: spans.jsonl}}" },
  { "Perfetto", N_ ("Android's System Tracing and Perfetto's SDK write these too"),
    "chromium --trace-startup --trace-startup-format=proto --trace-startup-file=start.pftrace" },
  { "Go CPU", N_ ("A pprof profile, of a Go program that serves net/http/pprof"),
    "curl -o cpu.pb.gz \"http://localhost:6060/debug/pprof/profile?seconds=10\"" },
  { "perf", N_ ("Open perf.data itself. For another machine, save what perf script prints"), "perf record -g ./app" },
  { "FreeBSD", N_ ("With a kernel that was built with options TSLOG"),
    "sysctl debug.tslog debug.tslog_user machdep.tsc_freq > boot.tslog" },
  { "Linux", N_ ("On any machine with systemd. For the kernel's part too, boot with initcall_debug log_buf_len=4M"),
    "(systemctl show; systemctl show --all '*'; journalctl -b -o json) > boot.txt" },
};

static void
copy (GtkWidget *button, const char *command)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (button), command);
  gtk_widget_activate_action (button, "win.say", "s", _ ("Command copied"));
}

static GtkWidget *
recipe_new (const char *need, const char *command)
{
  GtkBox *row = sl_hbox_new (12, NULL);
  GtkBox *texts = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 3, "hexpand", TRUE,
                                "valign", GTK_ALIGN_CENTER, NULL);
  GtkWidget *button = sl_icon_button_new (GTK_TYPE_BUTTON, "edit-copy-symbolic", _ ("Copy Command"));

  sl_box_add (texts,
              g_object_new (GTK_TYPE_LABEL, "label", command, "xalign", 0.0, "selectable", TRUE, "focusable", FALSE,
                            "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "css-classes",
                            (const char *[]){ "monospace", NULL }, NULL),
              g_object_new (GTK_TYPE_LABEL, "label", need, "xalign", 0.0, "wrap", TRUE, "css-classes",
                            (const char *[]){ "caption", "secondary", NULL }, NULL),
              NULL);

  g_signal_connect (button, "clicked", G_CALLBACK (copy), (gpointer) command);
  return sl_box_add (row, texts, button, NULL);
}

static void
show_recipe (GtkDropDown *chooser, GParamSpec *property, GtkStack *stack)
{
  if (gtk_drop_down_get_selected (chooser) < G_N_ELEMENTS (recipes))
    gtk_stack_set_visible_child_name (stack, recipes[gtk_drop_down_get_selected (chooser)].format);
}

GtkWidget *
sl_recipes_new (void)
{
  GtkStack *stack = g_object_new (GTK_TYPE_STACK, "css-classes", (const char *[]){ "card", NULL }, NULL);
  GtkStringList *formats = gtk_string_list_new (NULL);
  GtkWidget *chooser = g_object_new (GTK_TYPE_DROP_DOWN, "model", formats, "valign", GTK_ALIGN_CENTER, "tooltip-text",
                                     _ ("What to Record"), NULL);
  AdwPreferencesGroup *group = g_object_new (ADW_TYPE_PREFERENCES_GROUP, "title", _ ("Record a Trace"), "header-suffix",
                                             chooser, "css-classes", (const char *[]){ "recipes", NULL }, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (recipes); i++)
    {
      gtk_stack_add_named (stack, recipe_new (_ (recipes[i].need), recipes[i].command), recipes[i].format);
      gtk_string_list_append (formats, recipes[i].format);
    }
  g_object_unref (formats);
  g_signal_connect_object (chooser, "notify::selected", G_CALLBACK (show_recipe), stack, G_CONNECT_DEFAULT);
  adw_preferences_group_add (group, GTK_WIDGET (stack));
  return GTK_WIDGET (group);
}
