/* How a user has framed a boot: where it ends, and whether its firmware counts. */

#pragma once

#include "analysis/boot/sl-boot.h"

typedef struct
{
  const SlBoot *boot; /* NULL if the trace is no boot */
  gint64 end;
  gboolean shows_firmware;
} SlBootView;

static inline gboolean
sl_boot_view_collapses_firmware (const SlBootView *self)
{
  return self->boot != NULL && !self->shows_firmware && self->boot->firmware_end > self->boot->time.from
         && self->boot->firmware_end < self->boot->time.to;
}

/* What shares are shares of. */
static inline SlRange
sl_boot_view_get_time (const SlBootView *self)
{
  gint64 from = sl_boot_view_collapses_firmware (self) ? self->boot->firmware_end : self->boot->time.from;

  return (SlRange){ from, MAX (self->end, from) };
}

/* A view of that time, with room for a stub of the collapsed firmware and for the end's marker. */
static inline SlRange
sl_boot_view_get_fit (const SlBootView *self)
{
  SlRange time = sl_boot_view_get_time (self);
  gint64 length = time.to - time.from;

  return (SlRange){ MAX (time.from - length / 42, self->boot->time.from), time.to + length / 100 };
}
