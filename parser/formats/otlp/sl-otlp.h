/* Spans that name their parents: OpenTelemetry's and Jaeger's. docs/formats/opentelemetry.md has the rules. */

#pragma once

#include "formats/common/sl-format.h"

extern const SlFormat sl_otlp_format;
extern const SlFormat sl_jaeger_format;
