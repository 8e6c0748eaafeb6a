/* The names of the regions that ASP.NET Core and System.Diagnostics.Activity report. All others are named by their
 * events. */

#include "formats/nettrace/sl-nettrace-decoder.h"
#include "formats/nettrace/sl-nettrace-payload.h"

static const struct
{
  const char *provider;
  const char *name;
  NtNaming naming;
} known_regions[] = {
  { "Microsoft.AspNetCore.Hosting", "Request", NT_NAMED_BY_ROUTE },
  { "Microsoft.AspNetCore.Hosting", "Host", NT_NAMED_WRAPPER },
  { "Microsoft-AspNetCore-Server-Kestrel", "Request", NT_NAMED_WITH_ROUTE },
  { "Microsoft-AspNetCore-Server-Kestrel", "Connection", NT_NAMED_WRAPPER },
  { "System.Diagnostics.Metrics", "Collection", NT_NAMED_WRAPPER }, /* the recorder's timer, and no request */
  { "Microsoft-Diagnostics-DiagnosticSource", "Activity", NT_NAMED_BY_ACTIVITY },
  { "Microsoft-Diagnostics-DiagnosticSource", "Activity1", NT_NAMED_BY_ACTIVITY },
  { "Microsoft-Diagnostics-DiagnosticSource", "Activity2", NT_NAMED_BY_ACTIVITY },
};

NtNaming
nt_type_get_naming (const NtType *type)
{
  for (gsize i = 0; i < G_N_ELEMENTS (known_regions); i++)
    if (g_str_equal (known_regions[i].provider, type->callsite.provider)
        && g_str_equal (known_regions[i].name, type->span_name))
      return known_regions[i].naming;
  return NT_NAMED_BY_EVENT;
}

static const char *
get_text (const SlFields *fields, const char *name)
{
  int index = sl_fields_find (fields, name);

  return index >= 0 && fields->items.at[index].type == SL_FIELD_TEXT
             ? sl_fields_get_text (fields, fields->items.at[index].text)
             : "";
}

static gboolean
is_id (const char *part)
{
  gsize length = strlen (part);

  return (length > 0 && strspn (part, "0123456789") == length) || g_uuid_string_is_valid (part)
         || (length == 32 && strspn (part, "0123456789abcdefABCDEF") == length);
}

/* "GET /orders/{id}" */
static const char *
write_route (const SlFields *fields, GString *out)
{
  g_auto (GStrv) parts = g_strsplit (get_text (fields, "path"), "/", -1);

  g_string_assign (out, get_text (fields, "method"));
  for (char **part = parts; *part != NULL; part++)
    g_string_append (g_string_append (out, part > parts   ? "/"
                                           : out->len > 0 ? " "
                                                          : ""),
                     is_id (*part) ? "{id}" : *part);
  return out->str;
}

guint32
nt_decoder_name_region (NtDecoder *self, const NtSite *site)
{
  const NtType *type = self->reader.type;

  sl_fields_reset (&self->fields);
  nt_payload_read (self->reader.header, type, &self->reader.rows.row, &self->fields);

  const char *text = site->naming == NT_NAMED_BY_ACTIVITY ? get_text (&self->fields, "ActivityName")
                                                          : write_route (&self->fields, self->text);
  gboolean has_route = site->naming != NT_NAMED_BY_ACTIVITY;

  if (text[0] == '\0')
    return site->region - 1;
  return sl_builder_callsite (
      self->builder, &(SlCallsite){ type->callsite.key, site->naming == NT_NAMED_WITH_ROUTE ? type->span_name : text,
                                    has_route ? text : "", .traits = has_route ? SL_CALLSITE_ROUTE : 0 });
}
