#include "formats/tslog/sl-tslog.h"

#include <glib/gi18n-lib.h>

#include "formats/tslog/sl-tslog-private.h"
#include "text/sl-humanize.h"

/* The kernel keeps this many records unless it was built with another TSLOGSIZE, and drops the rest. */
#define BUFFER_SIZE 262144

static const SlTrackType track_types[] = {
  SL_PATH_TRACK_TYPES,
  [TSLOG_TRACK_THREAD] = { .shape = SL_TRACK_FIXED, .group = N_ ("Threads") },
  [TSLOG_TRACK_PROCESS] = { .shape = SL_TRACK_FIXED,
                            .kind = SL_KIND_PROCESS,
                            .starts_collapsed = TRUE,
                            .group = N_ ("Processes") },
};

static void
tslog_clear (Tslog *self)
{
  SL_VEC_FOREACH (thread, &self->threads)
    {
      sl_vec_clear (&thread->steps);
      sl_vec_clear (&thread->waits);
    }
  sl_vec_clear (&self->threads);
  sl_vec_clear (&self->records);
  sl_vec_clear (&self->addresses);
  sl_vec_clear (&self->processes);
  sl_vec_clear (&self->waits);
  sl_vec_clear (&self->holds);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Tslog, tslog_clear)

static void
warn_of_missing_records (Tslog *self)
{
  SlLoadedTrace *loaded = self->loaded;
  gint64 last = MAX (self->kernel_time.to, self->loader_time.to);
  guint n_kernel_records = 0;

  SL_VEC_FOREACH (record, &self->records)
    n_kernel_records += record->address != self->loader_address;

  loaded->truncated = self->records.len > 0 && self->init_end < 0;
  if (loaded->truncated)
    sl_loaded_trace_warn (
        loaded, SL_WARN_OF_LOSS,
        _ ("The kernel's records stop at %s, before init starts: its buffer was full, or the dump is cut. "
           "%sFor the whole boot, dump it again or raise TSLOGSIZE."),
        sl_humanize_instant (last, 1000000).text,
        self->rc != SL_NONE ? _ ("The time of /sbin/init includes the part of the kernel's that was not recorded. ")
                            : "");
  else if (n_kernel_records == BUFFER_SIZE)
    sl_loaded_trace_warn (
        loaded, SL_WARN_OF_LOSS,
        _ ("The kernel's buffer was full at %s, so what its threads did later is missing. The boot path is whole."),
        sl_humanize_instant (last, 1000000).text);

  if (loaded->truncated || n_kernel_records == BUFFER_SIZE)
    *sl_vec_push (&loaded->losses) = (SlRange){ last, loaded->truncated && self->rc != SL_NONE
                                                          ? MAX (last, (gint64) self->processes.at[self->rc].fork)
                                                          : last };
  if (self->records.len == 0)
    sl_loaded_trace_warn (
        loaded, SL_WARN_OF_ROUTINE,
        _ ("There are no kernel records, so the boot path begins with rc. Open debug.tslog along with this "
           "table for the loader and the kernel."));
  else if (self->processes.len == 0)
    sl_loaded_trace_warn (
        loaded, SL_WARN_OF_ROUTINE,
        _ ("There is no table of processes, so the boot path ends with the kernel. Open debug.tslog_user "
           "along with this dump for rc."));
}

static gboolean
read_boot (const SlReading *reading, SlLoadedTrace *loaded, GError **error)
{
  g_auto (Tslog) self = { .loaded = loaded };

  if (!tslog_parse (&self, reading, error) || !tslog_set_clock (&self, reading->tick_rate, error))
    return FALSE;
  tslog_pair_threads (&self);
  tslog_add_processes (&self);
  warn_of_missing_records (&self);
  sl_vec_clear (&self.records);

  loaded->version = self.main_record == SL_NONE ? "" : self.is_netbsd ? "NetBSD" : "FreeBSD";
  loaded->title =
      sl_loaded_trace_keep_text (loaded, _ ("%s boot"), loaded->version[0] != '\0' ? loaded->version : "BSD");
  loaded->origin = _ ("Since power-on");
  return tslog_write_path (&self, error);
}

const SlFormat sl_tslog_format = {
.id = "tslog",
.kinds = SL_KIND_BIT (SL_KIND_REGION) | SL_KIND_BIT (SL_KIND_PROCESS) | SL_PATH_KINDS,
.track_types = track_types,
.values = (const SlValue[]){ SL_VALUE_BOOT, SL_VALUE_WALL, { 0 } },
.texts = { .title = "TSLOG", .category_titles = {
    [SL_CATEGORY_STEP] = N_ ("SYSINIT, rc.d"),
    [SL_CATEGORY_DEVICE] = N_ ("Device"),
    [SL_CATEGORY_FUNCTION] = N_ ("Function"),
    [SL_CATEGORY_PROCESS] = N_ ("Process"),
    [SL_CATEGORY_SLEEPING] = N_ ("Sleeping"),
    [SL_CATEGORY_SPINNING] = N_ ("Spinning"),
    [SL_CATEGORY_CONSOLE] = N_ ("Console"),
    [SL_CATEGORY_WAIT] = N_ ("Wait"),
    [SL_CATEGORY_UNEXPLAINED] = N_ ("Unexplained"),
    [SL_CATEGORY_FIRMWARE] = N_ ("Firmware"),
  } },
.detector = { .recognise = tslog_recognise },
.importer = &(const SlFormatImporter){ .joins_files = TRUE, .read = read_boot },
};
