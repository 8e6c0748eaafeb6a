/* The properties of the manager and its units, as `systemctl show` and `systemd-analyze dump` print them. */

#include "formats/linux/systemd/sl-systemd-private.h"

#define MONOTONIC "TimestampMonotonic"
#define DEFAULT_TARGET "default.target"

const char *const systemd_stamp_names[SYSTEMD_N_STAMPS] = {
  "Firmware",
  "Loader",
  "InitRD",
  "Userspace",
  "Finish",
  "InitProcess",
  "InitRDSecurityStart",
  "InitRDSecurityFinish",
  "InitRDGeneratorsStart",
  "InitRDGeneratorsFinish",
  "InitRDUnitsLoadStart",
  "InitRDUnitsLoadFinish",
  "SecurityStart",
  "SecurityFinish",
  "GeneratorsStart",
  "GeneratorsFinish",
  "UnitsLoadStart",
  "UnitsLoadFinish",
};

typedef enum
{
  ID,
  NAMES,
  AFTER,
  DESCRIPTION,
  RESULT,
  INACTIVE_EXIT,
  ACTIVE_ENTER,
  INACTIVE_ENTER,
  START_IS_UNKNOWN,
  N_PROPERTIES
} Property;

static const char *const shown_names[N_PROPERTIES] = { "Id",
                                                       "Names",
                                                       "After",
                                                       "Description",
                                                       "Result",
                                                       "InactiveExit" MONOTONIC,
                                                       "ActiveEnter" MONOTONIC,
                                                       "InactiveEnter" MONOTONIC,
                                                       "StartIsUnknown" };
static const char *const dumped_names[N_PROPERTIES] = { NULL,
                                                        "Alias",
                                                        "After",
                                                        "Description",
                                                        "Result",
                                                        "Inactive Exit Timestamp",
                                                        "Active Enter Timestamp",
                                                        "Inactive Enter Timestamp" };

static guint
find_name (const char *const *names, guint n_names, const char *name)
{
  guint index = 0;

  while (index < n_names && g_strcmp0 (names[index], name) != 0)
    index++;
  return index;
}

/* Times */

const char *
systemd_read_timespan (const char *text, gint64 *ns)
{
  static const struct
  {
    const char *name;
    double ns;
  } units[] = { { "min", 6e10 },    { "ms", 1e6 }, { "us", 1e3 },  { "\u00b5s", 1e3 },
                { "\u03bcs", 1e3 }, { "s", 1e9 },  { "h", 36e11 }, { "d", 864e11 } };

  for (*ns = 0;;)
    {
      char *end = NULL;
      const char *start = text + (*text == ' ');
      double number = g_ascii_isdigit (*start) ? g_ascii_strtod (start, &end) : 0;
      gsize unit = 0;

      while (end != NULL && unit < G_N_ELEMENTS (units) && !g_str_has_prefix (end, units[unit].name))
        unit++;
      if (end == NULL || unit == G_N_ELEMENTS (units))
        return text;
      *ns = (gint64) MIN ((double) *ns + number * units[unit].ns + 0.5, (double) (gint64) SYSTEMD_MOST_NS);
      text = end + strlen (units[unit].name);
    }
}

/* The manager writes the greatest number for a time that never came. */
static gint64
read_microseconds (const char *text)
{
  guint64 microseconds = 0;

  g_ascii_string_to_unsigned (text, 10, 0, SYSTEMD_MOST_NS / 1000, &microseconds, NULL);
  return (gint64) microseconds * 1000;
}

/* Reads "Fri 2027-01-01 07:31:02 CET" as if it were in UTC. Returns 0 if it is no date. */
static gint64
read_date (Systemd *self, const char *text)
{
  const char *date = strchr (text, ' ');
  gint64 time;

  if (date == NULL || strlen (date) < strlen (" 2027-01-01 07:31:02"))
    return 0;

  g_autofree char *stamp = g_strdup_printf ("%.10sT%.8sZ", date + 1, date + 12);

  return sl_timestamps_read (&self->dates, stamp, strlen (stamp), &time) ? time : 0;
}

static void
take_kernel_date (Systemd *self, SystemdAccount *account, const char *text)
{
  self->kernel_date = read_date (self, text);
  if (g_str_has_suffix (text, " UTC") || g_str_has_suffix (text, " GMT"))
    account->wall_clock = self->kernel_date;
}

/* Something that happened in the kernel's first second is still later than 0, which stands for never. */
static gint64
read_dumped_time (Systemd *self, const char *text)
{
  gint64 date = read_date (self, text);

  return date != 0 && self->kernel_date != 0 ? CLAMP (date - self->kernel_date, 1000, SYSTEMD_MOST_NS) : 0;
}

static void
set_stamp (Systemd *self, SystemdAccount *account, SystemdStamp stamp, gint64 time)
{
  self->has_conflict |=
      stamp <= SYSTEMD_FINISH && account->stamps[stamp] != 0 && time != 0 && account->stamps[stamp] != time;
  account->stamps[stamp] = time != 0 ? time : account->stamps[stamp];
}

/* Units */

/* As `systemd-analyze blame` times it. */
static void
add_run (Systemd *self, SystemdAccount *account)
{
  const SystemdBlock *block = &self->block;
  SystemdRun run = { block->name,
                     block->description,
                     block->inactive_exit,
                     block->inactive_exit,
                     block->seen & 1u << START_IS_UNKNOWN ? SL_SPAN_NO_START : 0,
                     block->active_enter >= block->inactive_exit };

  run.has_failed = block->has_failed && !run.stays_active;
  if (run.stays_active || block->inactive_enter >= run.start)
    run.end = run.stays_active ? block->active_enter : block->inactive_enter;
  else
    run.missing |= SL_SPAN_NO_END;
  if (run.stays_active || (block->seen & 1u << INACTIVE_ENTER))
    systemd_account_add_run (account, run);
  else
    sl_lines_tally (&self->lines, &self->damaged);
}

void
systemd_end_block (Systemd *self)
{
  if (self->block.seen == 0)
    return;

  SystemdAccount *account = systemd_get_account (self, self->block_sort);

  for (guint i = self->block.first_dependency; i < account->dependencies.len; i++)
    account->dependencies.at[i].unit = self->block.name;
  if (self->block.is_default)
    account->default_target = self->block.name;
  if (self->block.name != 0 && self->block.inactive_exit != 0)
    add_run (self, account);
  self->block = (SystemdBlock){ 0 };
}

/* A name with a backslash is in quotes, where that is doubled. */
static char *
unquote (const char *word)
{
  g_autofree char *unquoted = word[0] == '"' ? g_shell_unquote (word, NULL) : NULL;

  return g_strdup (unquoted != NULL ? unquoted : word);
}

/* In a dump, a remark follows the only name. */
static void
take_names (Systemd *self, SystemdAccount *account, Property property, const char *list)
{
  g_auto (GStrv) words = g_strsplit (list, " ", -1);

  for (char **word = words; *word != NULL && **word != '('; word++)
    {
      g_autofree char *name = unquote (*word);

      if (property == NAMES)
        self->block.is_default |= g_str_equal (name, DEFAULT_TARGET);
      else if (account->dependencies.len < SYSTEMD_MOST_DEPENDENCIES)
        *sl_vec_push (&account->dependencies) = (SystemdDependency){ 0, sl_string_pool_add (self->names, name) };
      else
        account->is_full = TRUE;
    }
}

static void
take_of_unit (Systemd *self, SystemdSort sort, Property property, const char *value)
{
  SystemdAccount *account = systemd_get_account (self, sort);
  SystemdBlock *block = &self->block;
  gint64 *times[] = { &block->inactive_exit, &block->active_enter, &block->inactive_enter };

  if (account->is_full)
    return;
  if (sort != self->block_sort || ((block->seen & 1u << property) && (sort == SYSTEMD_SHOW || property == ID)))
    systemd_end_block (self);
  if (block->seen == 0)
    block->first_dependency = account->dependencies.len;
  self->block_sort = sort;
  block->seen |= 1u << property;
  if (property == ID || property == DESCRIPTION)
    *(property == ID ? &block->name : &block->description) = sl_string_pool_add (self->names, value);
  else if (property == NAMES || property == AFTER)
    take_names (self, account, property, value);
  else if (property == RESULT)
    block->has_failed = !g_str_equal (value, "success") && !g_str_equal (value, "exec-condition");
  else if (property != START_IS_UNKNOWN)
    *times[property - INACTIVE_EXIT] =
        sort == SYSTEMD_SHOW ? read_microseconds (value) : read_dumped_time (self, value);
}

/* Lines */

static void
take_of_manager (Systemd *self, char *key, const char *value)
{
  if (g_str_equal (key, "GatheredBySpanlight"))
    {
      self->is_gathered = TRUE;
      return;
    }

  SystemdAccount *account = systemd_get_account (self, SYSTEMD_SHOW);

  self->has_kernel_stamp |= g_str_equal (key, "Kernel" MONOTONIC);
  self->is_virtual |= g_str_equal (key, "Virtualization") && value[0] != '\0';

  account->begins_in_userspace |= g_str_equal (key, "SoftRebootsCount") && !g_str_equal (value, "0");
  account->was_saved |= g_str_equal (key, "SavedBySpanlight");
  account->has_whole_seconds |= g_str_equal (key, "HasWholeSeconds");
  account->knows_initrd_units |= g_str_equal (key, "KnowsInitRDUnits");

  if (g_str_equal (key, "Version"))
    account->version = sl_string_pool_add (self->names, value);
  else if (g_str_equal (key, "KernelTimestamp") && value[0] != '\0')
    {
      take_kernel_date (self, account, value);
      self->has_kernel_date = TRUE;
    }
  else if (g_str_equal (key, "Last" MONOTONIC))
    account->last_time = read_microseconds (value);
  else if (g_str_has_suffix (key, MONOTONIC))
    {
      key[strlen (key) - strlen (MONOTONIC)] = '\0';

      SystemdStamp stamp = find_name (systemd_stamp_names, SYSTEMD_N_STAMPS, key);

      if (stamp < SYSTEMD_N_STAMPS)
        set_stamp (self, account, stamp, read_microseconds (value));
    }
}

gboolean
systemd_take_property (Systemd *self)
{
  char *key = self->lines.text, *value = key;

  while (g_ascii_isalnum (*value))
    value++;
  if (*value != '=' || !g_ascii_isupper (*key))
    return FALSE;
  *value++ = '\0';

  Property property = find_name (shown_names, N_PROPERTIES, key);

  if (sl_lines_is_unended (&self->lines) && g_str_has_suffix (key, MONOTONIC))
    sl_lines_tally (&self->lines, &self->damaged);
  else if (property < N_PROPERTIES)
    take_of_unit (self, SYSTEMD_SHOW, property, value);
  else
    take_of_manager (self, key, value);
  return TRUE;
}

/* The manager's own steps take less than the second that a dump can tell. */
static void
take_dumped_stamp (Systemd *self, const char *name, const char *value)
{
  static const char *const names[] = { "firmware", "loader", "initrd", "userspace", "finish" };
  SystemdAccount *account = systemd_get_account (self, SYSTEMD_DUMP);
  SystemdStamp stamp = find_name (names, G_N_ELEMENTS (names), name);
  gint64 span;

  if (g_str_equal (name, "userspace") && self->kernel_date == 0)
    {
      account->begins_in_userspace = TRUE;
      self->kernel_date = read_date (self, value);
    }
  if (g_str_equal (name, "kernel"))
    take_kernel_date (self, account, value);
  else if (stamp <= SYSTEMD_LOADER && systemd_read_timespan (value, &span) > value)
    set_stamp (self, account, stamp, span);
  else if (stamp <= SYSTEMD_FINISH)
    set_stamp (self, account, stamp, read_dumped_time (self, value));
}

gboolean
systemd_take_dump_line (Systemd *self)
{
  char *key = self->lines.text, *colon = strstr (key, ": ");
  char *unit = g_str_has_prefix (key, "→ Unit ") || g_str_has_prefix (key, "-> Unit ")
                   ? strstr (key, "Unit ") + strlen ("Unit ")
                   : NULL;

  if (unit != NULL && g_str_has_suffix (unit, ":"))
    {
      unit[strlen (unit) - 1] = '\0';
      take_of_unit (self, SYSTEMD_DUMP, ID, unit);
      return TRUE;
    }
  if (colon == NULL
      || !(self->block_sort == SYSTEMD_DUMP || g_str_has_prefix (key, "Timestamp ")
           || g_str_has_prefix (key, "Manager: systemd ")))
    return FALSE;
  *colon = '\0';

  Property property = find_name (dumped_names, N_PROPERTIES, key);
  g_autofree char *version =
      g_str_equal (key, "Manager") ? g_strdup (colon + 2 + strcspn (colon + 2, "0123456789")) : NULL;

  if (version != NULL)
    systemd_get_account (self, SYSTEMD_DUMP)->version =
        sl_string_pool_add (self->names, g_strdelimit (version, " ", '\0'));
  else if (g_str_has_prefix (key, "Timestamp "))
    take_dumped_stamp (self, key + strlen ("Timestamp "), colon + 2);
  else if (property < N_PROPERTIES && !sl_lines_is_unended (&self->lines))
    take_of_unit (self, SYSTEMD_DUMP, property, colon + 2);
  return TRUE;
}

/* In a container, the manager does not know when the kernel started. */
void
systemd_end_properties (Systemd *self)
{
  systemd_end_block (self);
  if (self->is_virtual && self->has_kernel_stamp && !self->has_kernel_date)
    systemd_get_account (self, SYSTEMD_SHOW)->begins_in_userspace = TRUE;
  self->is_virtual = self->has_kernel_stamp = self->has_kernel_date = FALSE;
  self->kernel_date = 0;
  self->block_sort = SYSTEMD_SHOW;
}
