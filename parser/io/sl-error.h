#pragma once

#include <gio/gio.h>

#define SL_ERROR (sl_error_quark ())

/* Every message names the cause and, where there is one, the remedy. */
typedef enum
{
  SL_ERROR_READ,           /* the bytes cannot be had */
  SL_ERROR_WRITE,          /* an output or a temporary file cannot be written */
  SL_ERROR_UNKNOWN_FORMAT, /* the bytes are no trace */
  SL_ERROR_VERSION,        /* a known format in a version that is not read */
  SL_ERROR_LIMIT,          /* past one of the limits in the manual */
  SL_ERROR_USAGE,          /* a malformed rule, grouping or figure, or files that are not one trace */
  SL_ERROR_ABSENT,         /* the trace does not hold what was asked for */
} SlError;

GQuark sl_error_quark (void);

/* For a return statement: they set the error, and are FALSE and NULL. */
#define SL_FAIL(error, code, ...) (g_set_error (error, SL_ERROR, code, __VA_ARGS__), FALSE)
#define SL_FAIL_NULL(error, code, ...) (g_set_error (error, SL_ERROR, code, __VA_ARGS__), NULL)
