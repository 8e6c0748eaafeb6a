/* A program that puts an ID into each request's name has as many workloads as requests. */

#pragma once

#include "analysis/stats/sl-stats.h"

/* Returns a rule that groups such rows by what comes before the ID, or NULL if @stats do not need one. */
SlRule *sl_id_rule_suggest (const SlStats *stats);
