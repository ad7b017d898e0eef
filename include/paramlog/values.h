/* The values of a tensor: statistics, a grid, or a file.
 *
 * `tensor` is a paramlog_tensor, a DLPack tensor, or any type with a PARAMLOG_VIEW to one of them,
 * by value or by pointer. Further arguments are logged as PARAMLOG logs them. Nothing is evaluated
 * or read unless the line is wanted. A tensor that cannot be read safely gets t.error= instead.
 *
 * The plain macros log at PARAMLOG_INFO, and those that end in _AT take a level first. */
#ifndef PARAMLOG_VALUES_H
#define PARAMLOG_VALUES_H

#include <paramlog.h>
#include <paramlog/detail/tasks.h>
#include <paramlog/tensor.h>

/* PARAMLOG_STATS(tensor, arguments...): one line with the description, and t.min t.max t.mean t.std
 * t.nan t.inf t.zero t.first_nan t.hash. */
#define PARAMLOG_STATS(...) PARAMLOG_TASK_(STATS_, PARAMLOG_INFO, #__VA_ARGS__, __VA_ARGS__)
#define PARAMLOG_STATS_AT(level, ...) PARAMLOG_TASK_(STATS_, level, #__VA_ARGS__, __VA_ARGS__)

/* PARAMLOG_GRID(tensor, arguments...): the description, then a line for each row of each batch and
 * channel. The settings grid_* choose what is shown. */
#define PARAMLOG_GRID(...) PARAMLOG_TASK_(GRID_, PARAMLOG_INFO, #__VA_ARGS__, __VA_ARGS__)
#define PARAMLOG_GRID_AT(level, ...) PARAMLOG_TASK_(GRID_, level, #__VA_ARGS__, __VA_ARGS__)

/* PARAMLOG_DUMP(tensor, arguments...): the line of PARAMLOG_STATS. If the setting dump_dir is set,
 * it also writes the values there and adds t.file=. */
#define PARAMLOG_DUMP(...) PARAMLOG_TASK_(DUMP_, PARAMLOG_INFO, #__VA_ARGS__, __VA_ARGS__)
#define PARAMLOG_DUMP_AT(level, ...) PARAMLOG_TASK_(DUMP_, level, #__VA_ARGS__, __VA_ARGS__)

#endif
