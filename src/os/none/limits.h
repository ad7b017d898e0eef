/* What a program for a microcontroller may choose, with -D where the library is compiled. In CMake:
 *
 *     target_compile_definitions(libparamlog PRIVATE PARAMLOG_MAX_FIELDS=200) */
#ifndef PLG_NONE_LIMITS_H
#define PLG_NONE_LIMITS_H

/* These limit the types of one call: its arguments and their fields, at about 110 bytes each; the
 * enumerators, at 16 bytes each; and the bytes of all their names, with the function's and the
 * file's counted twice. Beyond a limit the last arguments are left out, the line ends with
 * truncated=true, and there is one warning.
 *
 * A type counts once in a call, with all that it can lead to. A paramlog_tensor takes most of the
 * default, and is cheaper by pointer than by value. Two more things count as too many fields: a
 * struct with integer fields that is larger than 42 bytes times PARAMLOG_MAX_FIELDS, and a
 * PARAMLOG_WHEN whose value needs more than 32 bits. */
#ifndef PARAMLOG_MAX_FIELDS
#define PARAMLOG_MAX_FIELDS 110
#endif
#ifndef PARAMLOG_MAX_ENUMERATORS
#define PARAMLOG_MAX_ENUMERATORS 104
#endif
#ifndef PARAMLOG_MAX_NAME_BYTES
#define PARAMLOG_MAX_NAME_BYTES 1408
#endif

/* These limit one call's values in binary, with their strings and lists, and its line. Beyond them
 * a string ends in "...", later fields are left out, and the line ends with truncated=true. A call
 * whose function and file names alone take more than half a line is dropped and counted. */
#ifndef PARAMLOG_MAX_VALUE_BYTES
#define PARAMLOG_MAX_VALUE_BYTES 1024
#endif
#ifndef PARAMLOG_MAX_LINE
#define PARAMLOG_MAX_LINE 1792
#endif

/* The bytes of the setting `filter`, and of `fields`. A longer one is refused. */
#ifndef PARAMLOG_MAX_SETTING
#define PARAMLOG_MAX_SETTING 96
#endif

/* The values that all PARAMLOG_IF_NEW sites remember; others are logged each time. The tasks that
 * can be inside scopes at once; others have a span_depth of 0, with one warning. */
#ifndef PARAMLOG_MAX_SEEN
#define PARAMLOG_MAX_SEEN 16
#endif
#ifndef PARAMLOG_MAX_TASKS
#define PARAMLOG_MAX_TASKS 8
#endif

/* The bytes of a tensor that are read at a time. */
#ifndef PARAMLOG_TENSOR_CHUNK
#define PARAMLOG_TENSOR_CHUNK 4096
#endif

#if PARAMLOG_MAX_FIELDS < 16 || PARAMLOG_MAX_NAME_BYTES < 256
#error "paramlog: PARAMLOG_MAX_FIELDS must be at least 16, and PARAMLOG_MAX_NAME_BYTES 256"
#elif PARAMLOG_MAX_VALUE_BYTES < 128 || PARAMLOG_MAX_VALUE_BYTES > 32736
#error "paramlog: PARAMLOG_MAX_VALUE_BYTES must be from 128 to 32736"
#elif PARAMLOG_MAX_LINE < 512 || PARAMLOG_MAX_LINE > 32768 || PARAMLOG_MAX_LINE % 64
#error "paramlog: PARAMLOG_MAX_LINE must be a multiple of 64, from 512 to 32768"
#elif PARAMLOG_MAX_SETTING < 32 || PARAMLOG_MAX_SETTING > PARAMLOG_MAX_LINE / 4
#error "paramlog: PARAMLOG_MAX_SETTING must be from 32 to a quarter of PARAMLOG_MAX_LINE"
#elif PARAMLOG_MAX_ENUMERATORS < 1 || PARAMLOG_MAX_SEEN < 1 || PARAMLOG_MAX_TASKS < 1
#error "paramlog: PARAMLOG_MAX_ENUMERATORS, _SEEN and _TASKS must be at least 1"
#elif PARAMLOG_TENSOR_CHUNK < 4096 || PARAMLOG_TENSOR_CHUNK > 16384 || PARAMLOG_TENSOR_CHUNK % 4096
#error "paramlog: PARAMLOG_TENSOR_CHUNK must be 4096, 8192, 12288 or 16384"
#endif

#endif
