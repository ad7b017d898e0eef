/* The same tests through the C++ front end, and those that only it has. */
#include "outputs.c" // NOLINT(bugprone-suspicious-include)
