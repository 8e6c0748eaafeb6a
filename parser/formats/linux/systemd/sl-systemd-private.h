#pragma once

/* Each sort of output in each file is read into an account of the boot. The accounts are checked against each other and
 * merged, and the merged one becomes spans and a path. Until then, times are those of the kernel's monotonic clock. */

#include "formats/linux/sl-initcall-private.h"

enum
{
  SYSTEMD_UNIT_TRACK = LINUX_N_TRACK_TYPES,
  SYSTEMD_BRIEF_UNIT_TRACK
};

#define SYSTEMD_MS G_GINT64_CONSTANT (1000000)
#define SYSTEMD_SECOND (1000 * SYSTEMD_MS)

/* Several of these add up to less than the limit of a trace. */
#define SYSTEMD_MOST_NS (SL_TIME_MAX / 8)

/* A desktop has a few hundred units, each with some tens of dependencies. */
#define SYSTEMD_MOST_RUNS 100000
#define SYSTEMD_MOST_DEPENDENCIES 2000000

/* From the one whose times are best. */
typedef enum
{
  SYSTEMD_SHOW,
  SYSTEMD_PLOT,
  SYSTEMD_JSON_JOURNAL,
  SYSTEMD_TEXT_JOURNAL,
  SYSTEMD_DUMP,
  SYSTEMD_KERNEL_LOG, /* it has only the first few units */
  SYSTEMD_N_SORTS,
} SystemdSort;

typedef enum
{
  SYSTEMD_FIRMWARE, /* these two count backwards from the kernel's start */
  SYSTEMD_LOADER,
  SYSTEMD_INITRD,
  SYSTEMD_USERSPACE,
  SYSTEMD_FINISH,
  SYSTEMD_INIT_PROCESS, /* the kernel starts an initrd's /init, which need not be systemd */
  SYSTEMD_FIRST_STEP,   /* the start and the finish of each step of the manager's own work, in the order of time */
  SYSTEMD_N_STAMPS = SYSTEMD_FIRST_STEP + 12,
} SystemdStamp;

/* As `systemctl show` names them, without "TimestampMonotonic". */
extern const char *const systemd_stamp_names[SYSTEMD_N_STAMPS];

/* One start of a unit. Texts are numbers in the names, and 0 where there is none. */
typedef struct
{
  guint32 name;
  guint32 description;
  gint64 start;
  gint64 end;
  guint missing; /* SL_SPAN_NO_START and SL_SPAN_NO_END */
  gboolean stays_active;
  gboolean has_failed;
} SystemdRun;

typedef struct
{
  guint32 unit;
  guint32 after;
} SystemdDependency;

typedef struct
{
  SystemdSort sort;
  const char *file; /* for messages, or NULL */

  gint64 stamps[SYSTEMD_N_STAMPS]; /* 0 where it does not tell */
  gint64 wall_clock;               /* of the kernel's start, or 0 */
  guint64 boot_id;                 /* a hash, or 0 */
  guint32 version;
  guint32 default_target;
  SL_VEC (SystemdRun) runs;
  SL_VEC (SystemdDependency) dependencies;
  gboolean begins_in_userspace; /* as in a container, or after a soft reboot */
  gboolean has_whole_seconds;
  gboolean knows_initrd_units; /* all of them, and not only those that never ran again */
  gboolean was_saved;          /* by Spanlight, from an account of any sort */
  gboolean is_full;

  /* Of a log. */
  Initcall kernel;
  LinuxLog log;
  SlIdMap starting; /* what its messages call a unit, to its run */
  guint n_lines;
  gint64 first_time, last_time;
  gboolean has_banner;
  gboolean has_late_stamps; /* a line that passed through the kernel's log has the time at which the journal read it */
  gboolean is_journal_down; /* so its lines pass through the kernel's log */
  guint n_earlier_boots;
} SystemdAccount;

/* The properties of one unit, as they are read. */
typedef struct
{
  guint seen; /* as bits */
  guint32 name;
  guint32 description;
  gint64 inactive_exit, active_enter, inactive_enter;
  guint first_dependency;
  gboolean is_default;
  gboolean has_failed;
} SystemdBlock;

typedef struct
{
  SlLoadedTrace *loaded;
  SlStringPool *names;
  GPtrArray *accounts;
  SystemdAccount merged;
  gboolean has_conflict; /* one account gives a stamp twice, and differently */
  gboolean is_gathered;  /* from a running system, which was asked for its journal too */
  SlLineTally damaged;

  /* Of the file that is being read. */
  SlLines lines;
  const char *file;
  SystemdAccount *by_sort[SYSTEMD_N_SORTS];
  SystemdBlock block;
  SystemdSort block_sort;
  gboolean is_in_journal;
  gboolean has_kernel_stamp, has_kernel_date, is_virtual;
  gint64 kernel_date; /* of a dump, as if its zone were UTC */
  SlTimestamps dates;
  GString *json; /* an object that goes on over several lines */
  GString *message;
} Systemd;

/* sl-systemd-account.c */

SystemdAccount *systemd_get_account (Systemd *self, SystemdSort sort);
void systemd_account_clear (SystemdAccount *self);

/* Returns NULL if there is no room. */
SystemdRun *systemd_account_add_run (SystemdAccount *self, SystemdRun run);

/* Fills in the merged account. It fails if the others are of different boots. */
gboolean systemd_merge (Systemd *self, GError **error);

static inline gboolean
systemd_run_is_in_initrd (const SystemdRun *run, const SystemdAccount *boot)
{
  return run->start < boot->stamps[SYSTEMD_USERSPACE];
}

/* sl-systemd-properties.c. These two return FALSE if the present line is not of their sort. */

gboolean systemd_take_property (Systemd *self);
gboolean systemd_take_dump_line (Systemd *self);
void systemd_end_block (Systemd *self);
void systemd_end_properties (Systemd *self);

/* Reads "1min 2.5s". Returns where it ends, which is @text if there is none. */
const char *systemd_read_timespan (const char *text, gint64 *ns);

/* sl-systemd-messages.c */

/* A line of a log. Its texts may be NULL, but for the message. */
typedef struct
{
  gint64 time;
  const char *speaker;
  const char *message;
  const char *unit;
  gboolean is_of_kernel;
  gboolean is_of_manager;
} SystemdEntry;

void systemd_take_entry (Systemd *self, SystemdAccount *account, const SystemdEntry *entry);
void systemd_restart_log (Systemd *self, SystemdAccount *account);
void systemd_end_log (SystemdAccount *account);

/* sl-systemd-journal.c. These return FALSE if the present line is not of their sort. */

gboolean systemd_take_json_line (Systemd *self);
gboolean systemd_take_stamped_line (Systemd *self);

/* The message of a line of the manager's in a journal's text, or NULL. */
const char *systemd_find_manager_message (const char *line);

/* sl-systemd-chain.c */

/* Which runs waited for which. Its arrays are by the merged runs, which are in the order of their starts. */
typedef struct
{
  guint32 target;    /* at which the chain ends, or SL_NONE */
  gboolean is_ready; /* that is the default target */
  gboolean has_cycle;
  guint32 *blockers;                        /* the last run that each waited for, or SL_NONE */
  SL_VEC (guint32) of_initrd, of_userspace; /* the chains, each from its last run */
} SystemdChain;

/* It also gives the trace its graph of units, in which @origin is added to times. */
void systemd_chain_init (SystemdChain *self, Systemd *systemd, gint64 origin);
void systemd_chain_clear (SystemdChain *self);

/* sl-systemd-chart.c */

/* @kernel and @log are the best of any account. */
gboolean systemd_write_chart (Systemd *systemd, Initcall *kernel, const LinuxLog *log, GError **error);

/* sl-systemd-save.c */

char *systemd_dup_shareable (const Systemd *self, const Initcall *kernel);

static inline const char *
systemd_text (const Systemd *self, guint32 number)
{
  return sl_string_pool_get (self->names, number);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (SystemdChain, systemd_chain_clear)
