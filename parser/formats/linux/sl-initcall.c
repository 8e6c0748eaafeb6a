#include "formats/linux/sl-initcall.h"

#include <glib/gi18n-lib.h>

#include "formats/linux/sl-initcall-private.h"
#include "text/sl-humanize.h"

static const SlTrackType track_types[] = { LINUX_TRACK_TYPES };

static void
warn_of_gaps (Initcall *self)
{
  SlLoadedTrace *loaded = self->loaded;
  const InitcallBoot *boot = &self->boot;
  guint n_incomplete = self->calls.len - self->n_complete;

  loaded->truncated = !boot->has_banner || n_incomplete > 0;
  loaded->n_lost_events = boot->n_dropped;

  if (boot->has_late_stamps)
    sl_loaded_trace_warn (
        loaded, SL_WARN_OF_LOSS,
        _ ("The stamps tell when the journal read each line, so spans are laid end to end, as long as the kernel "
           "reported them, which can be far too short. Save dmesg itself, from a boot with printk.time=1."));
  else if (!self->is_stamped)
    sl_loaded_trace_warn (
        loaded, SL_WARN_OF_LOSS,
        _ ("The log has no stamps, so spans are laid end to end, as long as the kernel reported them, which "
           "can be far too short. Boot with printk.time=1, and save dmesg without -t or -T."));
  if (!boot->has_banner)
    sl_loaded_trace_warn (
        loaded, SL_WARN_OF_LOSS,
        _ ("The log lacks its beginning, which was overwritten or left out, so early initcalls may be "
           "missing. Boot with log_buf_len=4M to keep it all."));
  if (!boot->has_banner && self->is_stamped && self->calls.len > 0)
    *sl_vec_push (&loaded->losses) = (SlRange){ 0, self->calls.at[self->by_start.at[0]].start };
  if (n_incomplete > 0)
    sl_loaded_trace_warn (
        loaded, SL_WARN_OF_LOSS, _ ("%s is called but never returns, so it is off the boot path. Such initcalls: %s."),
        initcall_text (self, self->calls.at[self->n_complete].record->name), sl_humanize_count (n_incomplete).text);
  if (boot->has_systemd)
    sl_loaded_trace_warn (loaded, SL_WARN_OF_ROUTINE,
                          _ ("This chart ends with the kernel's last call. Userland, where systemd starts the "
                             "services, is not covered. For the whole boot, run “spanlight --boot” on that machine."));
  if (boot->n_dropped > 0)
    sl_loaded_trace_warn (
        loaded, SL_WARN_OF_LOSS,
        _ ("Messages that the kernel dropped: %s. Save dmesg, not a console, from a boot with log_buf_len=4M."),
        sl_humanize_count (boot->n_dropped).text);
}

static gboolean
read_boot (const SlReading *reading, SlLoadedTrace *loaded, GError **error)
{
  g_auto (Initcall) self = { .loaded = loaded };

  if (!initcall_parse (&self, reading, error) || !initcall_add_spans (&self, error))
    return FALSE;
  warn_of_gaps (&self);

  loaded->version = initcall_text (&self, self.boot.version);
  loaded->wall_clock = self.boot.wall_clock;
  loaded->title = _ ("Linux boot");
  loaded->origin = self.is_stamped ? _ ("Since the kernel started") : _ ("Laid end to end");
  loaded->boot.end_title = _ ("Userland goes on");
  if (self.is_stamped)
    linux_log_write (&self.boot.log, loaded, LINUX_LOG_TRACK, 0);
  return initcall_write_path (&self, error);
}

const SlFormat sl_initcall_format = {
.id = "linux-initcall",
.kinds = SL_KIND_BIT (SL_KIND_REGION) | SL_KIND_BIT (SL_KIND_EVENT) | SL_PATH_KINDS,
.track_types = track_types,
.values = (const SlValue[]){ SL_VALUE_BOOT, SL_VALUE_WALL, { 0 } },
.texts = { .title = "Linux", .category_titles = {
    [SL_CATEGORY_STEP] = N_ ("Initcall"),
    [SL_CATEGORY_DEVICE] = N_ ("Probe"),
    [SL_CATEGORY_FUNCTION] = N_ ("Module"),
    [SL_CATEGORY_UNEXPLAINED] = N_ ("Unexplained"),
  } },
.detector = { .recognise = initcall_recognise },
.importer = &(const SlFormatImporter){ .read = read_boot },
};
