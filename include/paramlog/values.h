/* The values of a tensor: statistics, a grid, or a file.
 *
 * `tensor` is a paramlog_tensor, a DLPack tensor, or any type with a PARAMLOG_VIEW to one of them,
 * by value or by pointer. Further arguments are logged as PARAMLOG logs them. Nothing is evaluated
 * or read unless the line is wanted. The plain macros log at PARAMLOG_INFO, and those that end in
 * _AT take a level first.
 *
 * The calling thread does the work. It changes neither errno nor, on x86 and Arm, the
 * floating-point flags, and it gives the same figures under -Ofast, flush-to-zero or another
 * rounding mode.
 *
 * Elements are taken in logical order: that of the shape, with the last index fastest. So strides,
 * padding and blocking change no figure. Elements of under 8 bits are packed, lowest bits first.
 * The data needs no alignment.
 *
 * The line has t.error= with the cause, in the place of the values, in these cases:
 * - The tensor is NULL, or the argument is described but leads to no tensor.
 * - It has elements but no data, it is on a device that nothing reaches, or a hook fails.
 * - Its rank, an extent, its blocking or its quantization is not valid.
 * - Its type is unknown, or an element has several values: complex, or num_channels.
 * - A count or an offset passes 2^56, or an element lies outside `size`, or without that outside
 *   details.total_size. With neither, the description is trusted. */
#ifndef PARAMLOG_VALUES_H
#define PARAMLOG_VALUES_H

#include <paramlog.h>
#include <paramlog/detail/tasks.h>
#include <paramlog/tensor.h>

/* PARAMLOG_STATS(tensor, arguments...): one line with the description, and these keys.
 *
 * min, max, mean, std  Over the finite elements, and left out if there is none. std divides by
 *                      their count, as NumPy's does.
 * nan, inf, zero       Counts. -0 is a zero.
 * first_nan            The index of the first NaN, if there is one.
 * hash                 The 64-bit XXH3 of the stored elements. It takes a bool as 0 or 1 and an
 *                      element of under 8 bits as a byte, and leaves out shape and quantization.
 *
 * Sums are in double precision, about a value near the data, so a large mean does not hide a small
 * spread. The last digits of mean and std can differ between processors. f32, f16, bf16, f8_e4m3fn,
 * f8_e5m2 and 8-bit integers are fastest, since they use AVX2 or NEON throughout. */
#define PARAMLOG_STATS(...) PARAMLOG_TASK_(STATS_, PARAMLOG_INFO, #__VA_ARGS__, __VA_ARGS__)
#define PARAMLOG_STATS_AT(level, ...) PARAMLOG_TASK_(STATS_, level, #__VA_ARGS__, __VA_ARGS__)

/* PARAMLOG_GRID(tensor, arguments...): the description, then a line for each row of each batch and
 * channel. It shows at most 4 batches, 8 channels, and grid_size rows and columns. It leaves out
 * the middle and says how much, as ...+208 within a row or as a row such as "...+56 channels". The
 * settings grid_batch and grid_channel choose one of each. The layout says which axis is which:
 *
 *     Layout                     Batch     Channel          Rows              Columns
 *     nchw nhwc chwn             n         c                h                 w
 *     bfyx byxf yxfb fyxb        b         f                y                 x
 *     ncdhw ndhwc                n         c                d and h           w
 *     oihw ohwi hwio goihw       g and o   i                h                 w
 *     nc tnc                     n         c                                  t
 *     unknown, or another rank   the rest  third from last  second from last  last
 */
#define PARAMLOG_GRID(...) PARAMLOG_TASK_(GRID_, PARAMLOG_INFO, #__VA_ARGS__, __VA_ARGS__)
#define PARAMLOG_GRID_AT(level, ...) PARAMLOG_TASK_(GRID_, level, #__VA_ARGS__, __VA_ARGS__)

/* PARAMLOG_DUMP(tensor, arguments...): the line of PARAMLOG_STATS. If the setting dump_dir is set,
 * it also writes the values there and adds t.file=. Memory use does not depend on the tensor's
 * size.
 *
 * With dump_format=npy, types that NumPy lacks become int8, uint8 or float32 without loss. With
 * dump_format=text, t.file is a directory with a file for each batch and channel, such as
 * b0_f3.txt, which has the rows of a grid in full. dump_batch and dump_channel each choose one.
 *
 * A file's name is the tensor's, or else the function's, and then a count of that name's dumps.
 * Bytes other than letters, digits, _ and an inner . or - become _, and the name is cut at 128.
 * The second child that a process forks adds .fork2. A process that finds the directory in use by
 * another on the same host adds .pid and its id.
 *
 * Towards dump_limit, each file and each directory of text files counts in whole blocks of 4 KiB,
 * or as what the disk says that it takes if that is more. A file gets its name only when it is
 * whole, so a killed process can leave a .tmp file. */
#define PARAMLOG_DUMP(...) PARAMLOG_TASK_(DUMP_, PARAMLOG_INFO, #__VA_ARGS__, __VA_ARGS__)
#define PARAMLOG_DUMP_AT(level, ...) PARAMLOG_TASK_(DUMP_, level, #__VA_ARGS__, __VA_ARGS__)

#endif
