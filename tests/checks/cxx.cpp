/* The same tests, compiled as C++. */
#include "conditions.c" // NOLINT(bugprone-suspicious-include)
