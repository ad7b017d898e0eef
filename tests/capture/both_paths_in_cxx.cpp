/* The same calls and descriptions, through the C++ front end. */
#include "both_paths.c" // NOLINT(bugprone-suspicious-include)
