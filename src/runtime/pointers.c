#include "runtime/pointers.h"

/* paramlog_to_string can run before the settings are read. */
atomic_bool plg_checks_pointers = PLG_OS_HAS_READ_CHECK;
